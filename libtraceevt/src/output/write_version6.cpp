#include <fmt/core.h>

#include "output/dat_writer.hpp"
#include "output/metadata.hpp"

namespace traceevt {
namespace {

class Version6Writer {
public:
    explicit Version6Writer(DatWriter& writer)
        : writer_(&writer),
          layout_(writer.capture().instances[0].layout),
          cpu_count_(writer.capture().cpu_count),
          has_clocks_(writer.capture().lists_clocks) {
        // All instances share one page size and one count of CPUs. The largest hold the others.
        for (const Lane& lane : writer.plan().lanes) {
            layout_.size = std::max(layout_.size, lane.instance->layout.size);
            cpu_count_ = std::max(cpu_count_, lane.cpu.value() + 1);
        }
        for (const Instance* instance : writer.instances()) has_clocks_ |= !instance->clock.empty();
        // Once a clock is announced, trace-cmd takes the first 8 bytes of a latency text for its size.
        if (writer.keeps_text(writer.capture().instances[0])) has_clocks_ = false;
    }

    void write(const Tables& tables) {
        const Capture& capture = writer_->capture();
        writer_->append(file_header(6, layout_));
        for (const dat::Id id : kMetadataBlocks) writer_->append(metadata_block(id, capture, tables, layout_));
        writer_->append(writer_->encoder().u32(cpu_count_).raw(dat::kOptionsTag));
        writer_->append(carried_options(writer_->plan()));
        if (has_clocks_) writer_->append(writer_->encoder().option(dat::TraceClock, clock_listing(capture)));

        std::vector<std::pair<const Instance*, std::uint64_t>> pointers;
        for (const Instance* instance : writer_->instances()) {
            if (instance->name.empty()) continue;
            const std::string payload = writer_->encoder().u64(0).name(instance->name).bytes();
            writer_->append(writer_->encoder().option(dat::Buffer, payload));
            pointers.emplace_back(instance, writer_->position() - payload.size());
        }
        writer_->append(writer_->encoder().u16(dat::Done));

        if (writer_->keeps_text(capture.instances[0])) {
            writer_->append(dat::kLatencyTag);
            return writer_->append_text(capture.instances[0]);
        }
        write_instance(capture.instances[0]);
        for (const auto& [instance, pointer] : pointers) {
            writer_->patch(pointer, writer_->encoder().u64(writer_->position()));
            write_instance(*instance);
        }
    }

private:
    void write_instance(const Instance& instance) {
        constexpr std::size_t kEntrySize = 16;
        writer_->append(dat::kRecordsTag);
        const std::uint64_t table = writer_->position();
        writer_->append(std::string(cpu_count_ * kEntrySize, '\0'));
        if (has_clocks_) writer_->append(writer_->encoder().blob64('[' + instance.clock + ']'));
        for (const auto& [cpu, offset, size] : writer_->append_records(instance, layout_)) {
            writer_->patch(table + cpu * kEntrySize, writer_->encoder().u64(offset).u64(size));
        }
    }

    DatWriter* writer_;
    kbuf::Layout layout_;
    std::uint32_t cpu_count_;
    bool has_clocks_;
};

}  // namespace

void require_fit_in_version6(const Plan& plan) {
    const auto refuse = [&](std::string_view what) {
        return Error(plan.captures[0]->name, std::nullopt,
                     fmt::format("version 6 cannot hold {}; use --file-version 7", what));
    };
    for (const Plan::Group& group : plan.groups) {
        if (!group.instance->text) continue;
        if (!group.instance->name.empty()) throw refuse("the latency text of '" + group.instance->name + "'");
        if (plan.groups.size() > 1 || !plan.lanes.empty()) throw refuse("latency text beside records or instances");
    }
    std::set<std::pair<std::uint32_t, std::optional<std::uint32_t>>> seen;
    for (const Lane& lane : plan.lanes) {
        if (!seen.emplace(lane.group, lane.cpu).second) throw refuse("two runs of pages for CPU " + cpu_text(lane.cpu));
    }
}

void write_version6(DatWriter& writer, const Tables& tables) {
    Version6Writer{writer}.write(tables);
}

}  // namespace traceevt
