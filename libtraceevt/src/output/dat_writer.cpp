#include "output/dat_writer.hpp"

#include "base/limits.hpp"
#include "output/page_jobs.hpp"

namespace traceevt {

DatWriter::DatWriter(const Job& job, Compression compression, PendingFile file)
    : plan_(&job.plan()), run_(&job.run()), compression_(compression), file_(std::move(file)) {
    if (file_.is_direct()) spool_.emplace(Descriptor::temporary());
}

Compressor DatWriter::compressor() const {
    return {compression_, capture().catalog.abi().order, packs_hard_};
}

std::vector<const Instance*> DatWriter::instances() const {
    std::vector<const Instance*> kept{capture().instances.data()};
    for (const Plan::Group& group : plan_->groups) {
        if (group.instance != kept[0]) kept.push_back(group.instance);
    }
    return kept;
}

bool DatWriter::keeps_text(const Instance& instance) const {
    return instance.text && std::ranges::count(plan_->groups, &instance, &Plan::Group::instance) != 0;
}

void DatWriter::append(std::string_view bytes) {
    if (spool_) {
        spool_->write(bytes);
    } else {
        file_.append(bytes);
    }
    position_ += bytes.size();
}

void DatWriter::patch(std::uint64_t offset, const Encoder& encoded) {
    if (spool_) {
        spool_->write_at(offset, encoded.bytes());
    } else {
        file_.write_at(offset, encoded.bytes());
    }
}

void DatWriter::start_chunks() {
    is_empty_ = false;
    if (compression() != Compression::None) append(encoder().u32(0));
}

void DatWriter::end_chunks(std::uint64_t start, std::size_t count) {
    if (compression() != Compression::None) patch(start, encoder().u32(count));
}

std::vector<DatWriter::StoredCpu> DatWriter::append_records(const Instance& instance, const kbuf::Layout& layout) {
    std::vector<StoredCpu> cpus;
    for (std::size_t index = 0; index < plan_->lanes.size(); ++index) {
        const Lane& lane = plan_->lanes[index];
        if (lane.instance != &instance) continue;
        const std::uint64_t start = round_up(position_, layout.size);
        std::size_t chunks = 0;
        repack_lane(*plan_, index, layout, compressor(), *run_, [&](std::string_view stored, std::size_t count) {
            if (chunks == 0) {
                append(std::string(static_cast<std::size_t>(start - position_), '\0'));
                start_chunks();
            }
            append(stored);
            chunks += count;
        });
        if (chunks == 0) continue;
        end_chunks(start, chunks);
        cpus.push_back({lane.cpu.value(), start, position_ - start});
    }
    return cpus;
}

void DatWriter::append_text(const Instance& instance) {
    const std::uint64_t start = position_;
    std::size_t chunks = 0;
    Compressor packer = compressor();
    const auto append_chunk = [&](std::string_view text) {
        if (text.empty()) return;
        std::string stored;
        packer.append(stored, text);
        append(stored);
        ++chunks;
        run_->on_progress(0);
    };
    start_chunks();
    copy_text(instance, append_chunk, run_->on_damage);
    end_chunks(start, chunks);
}

void DatWriter::commit() {
    std::string piece;
    for (std::uint64_t offset = 0; spool_ && offset < position_; offset += limits::kMiB) {
        piece.resize(limits::kMiB);
        piece.resize(spool_->read_at(offset, piece));
        file_.append(piece);
        run_->on_progress(0);
    }
    // The last chance for whoever wants to stop us.
    run_->on_progress(0);
    file_.commit();
}

}  // namespace traceevt
