#include <traceevt/record_blocks.hpp>

#include "stream/job.hpp"

namespace traceevt {
namespace {

/// For `RecordBlock::Record::lost`.
std::int64_t with_more_lost(std::int64_t lost, std::optional<std::uint64_t> more) {
    return lost < 0 || !more || *more > static_cast<std::uint64_t>(INT64_MAX - lost)
               ? -1
               : lost + static_cast<std::int64_t>(*more);
}

}  // namespace

class detail::BlockSource {
public:
    BlockSource(const Trace& trace, const std::string& instance, DamageHandler on_damage)
        : trace_(trace),
          plan_(start_reading(trace, {}), {.instance = instance}),
          loader_(plan_),
          on_damage_(std::move(on_damage)),
          cpus_(std::max<std::size_t>(trace.cpu_count(), 1)) {
        if (!plan_.captures[0]->has_subbuffers()) {
            read_all();
            return;
        }
        for (std::size_t lane = 0; lane < plan_.lanes.size(); ++lane) {
            Cpu& cpu = cpu_of(plan_.lanes[lane].cpu);
            cpu.lane = lane;
            cpu.scout = make_feed(plan_, lane);
        }
    }

    [[nodiscard]] std::uint32_t cpu_count() const { return static_cast<std::uint32_t>(cpus_.size()); }

    std::size_t block_count(std::uint32_t number) {
        if (number >= cpus_.size()) return 0;
        find_blocks(cpus_[number], SIZE_MAX);
        return std::max(cpus_[number].addresses.size(), cpus_[number].in_memory.size());
    }

    std::shared_ptr<const RecordBlock> block(std::uint32_t number, std::size_t index) {
        if (number >= cpus_.size()) return nullptr;
        Cpu& cpu = cpus_[number];
        if (index < cpu.in_memory.size()) return cpu.in_memory[index];
        find_blocks(cpu, index);
        if (index >= cpu.addresses.size()) return nullptr;
        if (cpu.recent[0].index != index) std::swap(cpu.recent[0], cpu.recent[1]);
        if (cpu.recent[0].index != index) load(cpu, index, cpu.recent[0]);
        return cpu.recent[0].block;
    }

    std::map<std::int32_t, std::string> sampled_names;

private:
    struct Recent {
        std::size_t index = SIZE_MAX;
        std::shared_ptr<RecordBlock> block;
    };
    struct Cpu {
        std::size_t lane = 0;
        /// It runs ahead, and only finds blocks. Null once it has found all.
        std::unique_ptr<Feed> scout;
        std::unique_ptr<Feed> feed;
        std::vector<std::uint64_t> addresses;
        /// By the block that follows it, a loss that has no record after it in its own.
        std::map<std::size_t, std::int64_t> lost_before;
        /// The latest first. Two, so that a walk and a look elsewhere do not undo each other.
        std::array<Recent, 2> recent;
        std::vector<std::shared_ptr<RecordBlock>> in_memory;
    };

    Cpu& cpu_of(std::optional<std::uint32_t> number) {
        cpus_.resize(std::max<std::size_t>(cpus_.size(), number.value_or(0) + 1));
        return cpus_[number.value_or(0)];
    }

    void report(std::vector<Damage>& damage) const {
        for (const Damage& part : std::exchange(damage, {})) {
            if (!on_damage_) throw Error(part.file, part.offset, part.cause, Error::Kind::Damage);
            on_damage_(part);
        }
    }

    void find_blocks(Cpu& cpu, std::size_t index) {
        while (cpu.scout && cpu.addresses.size() <= index) {
            if (!cpu.scout->claim(load_, loader_)) return cpu.scout.reset();
            if (load_.size != 0) cpu.addresses.push_back(load_.address);
            report(load_.damage);
        }
    }

    void load(Cpu& cpu, std::size_t index, Recent& recent) {
        recent.index = SIZE_MAX;
        if (recent.block.use_count() != 1) recent.block = std::make_shared<RecordBlock>();
        RecordBlock& block = *recent.block;
        if (!cpu.feed) cpu.feed = make_feed(plan_, cpu.lane);
        cpu.feed->go_to(cpu.addresses[index]);
        if (cpu.feed->claim(load_, loader_)) {
            // The scout has told of those.
            load_.damage.clear();
            cpu.feed->fill(load_, loader_);
            const auto carried = cpu.lost_before.find(index);
            const std::int64_t lost = take_records(block, carried == cpu.lost_before.end() ? 0 : carried->second);
            if (lost != 0) cpu.lost_before[index + 1] = lost;
        } else {
            block.records.clear();
        }
        recent.index = index;
        // A feed ends at some kinds of damage.
        if (!load_.damage.empty()) cpu.feed.reset();
        report(load_.damage);
    }

    /// Gives what was lost after the last.
    std::int64_t take_records(RecordBlock& block, std::int64_t lost) {
        block.records.resize(load_.count);
        RecordBlock::Record* own = block.records.data();
        for (const Record& record : load_.records()) {
            if (record.has(Record::Loss)) [[unlikely]] {
                lost = with_more_lost(lost, record.lost_count());
            } else {
                *own++ = {record.time, record.payload(), std::exchange(lost, 0)};
            }
        }
        block.records.resize(static_cast<std::size_t>(own - block.records.data()));
        // A string that holds a record is too long to hold it in itself, so the payloads stay where they are.
        std::swap(block.bytes, load_.bytes);
        return lost;
    }

    void read_all() {
        constexpr std::size_t kBlockSize = 64 << 10;
        std::map<std::optional<std::uint32_t>, std::int64_t> lost;
        for (const Event& event : trace_.events({.losses = true, .on_damage = on_damage_})) {
            std::int64_t& own_lost = lost[event.cpu().value_or(0)];
            if (event.is_loss()) {
                own_lost = with_more_lost(own_lost, event.lost_count());
                continue;
            }
            std::vector<std::shared_ptr<RecordBlock>>& blocks = cpu_of(event.cpu()).in_memory;
            const auto size = static_cast<std::size_t>(round_up(event.payload().size(), 8));
            if (blocks.empty() || blocks.back()->bytes.capacity() - blocks.back()->bytes.size() < size)
                blocks.emplace_back(std::make_shared<RecordBlock>())->bytes.reserve(std::max(size, kBlockSize));
            std::string& bytes = blocks.back()->bytes;
            const std::size_t start = bytes.size();
            bytes.append(as_text(event.payload())).resize(start + size);
            blocks.back()->records.push_back({event.timestamp(), as_bytes(bytes).subspan(start, event.payload().size()),
                                              std::exchange(own_lost, 0)});
            if (const std::optional<std::string_view> name = event.task_name()) sampled_names[event.pid()] = *name;
        }
    }

    Trace trace_;
    Plan plan_;
    Loader loader_;
    LoadedBlock load_;
    DamageHandler on_damage_;
    std::vector<Cpu> cpus_;
};

RecordBlocks::RecordBlocks(const Trace& trace, const std::string& instance, DamageHandler on_damage)
    : source_(std::make_unique<detail::BlockSource>(trace, instance, std::move(on_damage))) {}
RecordBlocks::RecordBlocks(RecordBlocks&& other) noexcept = default;
RecordBlocks& RecordBlocks::operator=(RecordBlocks&& other) noexcept = default;
RecordBlocks::~RecordBlocks() = default;

std::uint32_t RecordBlocks::cpu_count() const noexcept {
    return source_->cpu_count();
}

std::shared_ptr<const RecordBlock> RecordBlocks::block(std::uint32_t cpu, std::size_t index) {
    return source_->block(cpu, index);
}

std::size_t RecordBlocks::block_count(std::uint32_t cpu) {
    return source_->block_count(cpu);
}

const std::map<std::int32_t, std::string>& RecordBlocks::sampled_names() const noexcept {
    return source_->sampled_names;
}

}  // namespace traceevt
