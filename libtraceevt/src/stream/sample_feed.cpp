// From perf's samples to records.
#include "input/perf/ordered_records.hpp"
#include "stream/feed.hpp"
#include "stream/sample.hpp"

namespace traceevt {
namespace {

using TaskName = std::array<char, 16>;

class SampleFeed : public Feed {
public:
    SampleFeed(const Plan& plan, std::size_t first_lane)
        : plan_(&plan),
          capture_(plan.lanes[first_lane].capture),
          first_lane_(first_lane),
          file_(plan.lanes[first_lane].file),
          order_(capture_->perf->order),
          lanes_(capture_->cpu_count + 1, kNoLane),
          records_(*capture_->perf, [this](const Damage& damage) { damage_.push_back(damage); }) {
        for (std::size_t i = first_lane; i < plan.lanes.size() && plan.lanes[i].file == file_; ++i) {
            lanes_[plan.lanes[i].cpu.value_or(capture_->cpu_count)] = static_cast<std::uint32_t>(i);
        }
    }

    /// Order and task names depend on all that came before, so all the work is here.
    bool claim(Load& load, Loader& loader) override {
        do {
            if (ended_) return false;
            next_block(load, loader.selectors[file_]);
        } while (load.address < first_block_);
        return true;
    }
    void fill(Load& /*load*/, Loader& /*loader*/) const override {}
    void go_to(std::uint64_t address) override { first_block_ = address; }

private:
    static constexpr std::uint32_t kNoLane = UINT32_MAX;
    static constexpr std::size_t kRecordsPerBlock = 512;
    static constexpr std::size_t kMadePayloadSize = 32;

    /// A block has the same records whatever is selected, so that its number can serve as an address.
    void next_block(Load& load, Selector& selector) {
        const std::uint64_t start = records_.position();
        load.address = blocks_++;
        load.lane = first_lane_;
        load.bytes.clear();
        load.count = 0;
        load.last_kept.reset();
        load.past_window = false;
        load.storage.resize(std::max(load.storage.size(), kRecordsPerBlock + 1));
        for (std::size_t seen = 0;
             seen < kRecordsPerBlock && load.bytes.size() < BlockReader::kUsualBlockSize && !ended_; ++seen) {
            const perf::RawRecord* record = records_.next();
            ended_ = record == nullptr;
            ended_ ? add_unplaced_losses(load) : read(*record, load, selector);
        }
        for (Record& record : load.records()) {
            if (!record.has(Record::Loss)) record.data = &as_bytes(load.bytes)[std::exchange(record.note, 0)];
        }
        load.size = static_cast<std::uint32_t>(load.bytes.size());
        load.stored_size = static_cast<std::uint32_t>(records_.position() - start);
        load.damage = std::exchange(damage_, {});
    }

    void read(const perf::RawRecord& record, Load& load, Selector& selector) {
        const perf::Fields& fields = records_.fields();
        perf::Words words{record.body, order_};
        if (fields.time > 0U && fields.time < UINT64_MAX) last_time_ = fields.time.value_or(0);
        if (record.type == perf::Sample) return add_sample(record, load, selector);
        if (record.type == perf::Comm) {
            words.u32();
            TaskName& name = names_[words.u32()] = {};
            until_nul(as_text(words.rest())).copy(name.data(), name.size());
        } else if (record.type == perf::Fork) {
            words.u64();
            const std::uint32_t child = words.u32();
            const auto parent = names_.find(words.u32());
            names_[child] = parent == names_.end() ? TaskName{} : TaskName{parent->second};
        } else if (record.type == perf::Lost) {
            words.u64();
            const std::uint64_t count = words.u64();
            placed_losses_ += count;
            add_loss(load, fields.cpu, count);
        } else if (record.type == perf::LostSamples) {
            // Those with no time are perf's totals at the end, which take in the losses that were placed before.
            fields.time > 0U ? add_loss(load, fields.cpu, words.u64()) : void(total_losses_ += words.u64());
        }
    }

    void add_unplaced_losses(Load& load) {
        if (total_losses_ > placed_losses_) add_loss(load, std::nullopt, total_losses_ - placed_losses_);
    }

    /// False if it is outside the selection.
    bool place(Record& record, std::optional<std::uint32_t> cpu, std::uint64_t time) const {
        const std::uint32_t lane = lanes_[std::min(cpu.value_or(UINT32_MAX), capture_->cpu_count)];
        record.time = capture_->corrections.apply(time, cpu);
        record.lane = static_cast<std::uint16_t>(lane);
        return lane != kNoLane && record.time >= plan_->from && record.time <= plan_->to;
    }

    void add_loss(Load& load, std::optional<std::uint32_t> cpu, std::uint64_t count) const {
        Record record{.marks = Record::Loss, .note = count};
        if (place(record, cpu, last_time_)) load.storage[load.count++] = record;
    }

    void add_sample(const perf::RawRecord& raw, Load& load, Selector& selector) {
        // Higher values mark where the chain goes from the kernel to user space.
        constexpr std::uint64_t kFirstMark = UINT64_MAX - 4094;
        const perf::Fields& fields = records_.fields();
        const EventType* made = fields.event->made_type;
        std::array<std::byte, kMadePayloadSize> made_payload{};
        if (made != nullptr) {
            store(made_payload.data(), made->id(), order_);
            store(&made_payload[4], fields.tid, order_);
            store(&made_payload[8], fields.period.value_or(0), order_);
            store(&made_payload[16], fields.ip, order_);
            store(&made_payload[24], fields.address, order_);
        }
        const Bytes payload = made != nullptr ? made_payload : fields.raw;
        const std::uint16_t type = payload.size() < common::kSize ? 0 : common::type(payload.data(), order_);
        const Selector::TypeRule& rule = selector.rule_for(type);
        if (payload.size() < rule.minimum_size) {
            damage_.push_back(
                {Damage::Kind::ShortRecord, capture_->name, raw.offset, fields.cpu, selector.describe_short(payload)});
            if (payload.size() < common::kSize) return;
        }
        const bool has_task = (fields.event->sample_type & perf::Tid) != 0;
        SampleHeader header{.period = fields.period.value_or(1),
                            .offset = raw.offset,
                            .time = fields.time.value_or(0),
                            .pid = has_task ? fields.tid : common::pid(payload.data(), order_),
                            .is_tracepoint = made == nullptr};
        const auto name = header.pid == 0 ? names_.end() : names_.find(static_cast<std::uint32_t>(header.pid));
        if (name != names_.end()) header.task = name->second;
        for (perf::Words chain{fields.call_chain, order_}; !chain.rest().empty();) {
            const std::uint64_t address = chain.u64();
            if (address >= kFirstMark) continue;
            load.bytes += as_text(std::as_bytes(std::span{&address, 1}));
            ++header.chain_size;
        }
        load.bytes += as_text(std::as_bytes(std::span{&header, 1}));
        Record record{
            .size = static_cast<std::uint32_t>(payload.size()) & 0xffffffU, .type = type, .note = load.bytes.size()};
        load.bytes += as_text(payload);
        load.bytes.resize(round_up(load.bytes.size(), alignof(SampleHeader)));
        if (place(record, fields.cpu, fields.time.value_or(0)) &&
            selector.keeps(rule, payload, fields.cpu, header.task_name())) {
            load.storage[load.count++] = record;
        }
    }

    const Plan* plan_;
    const Capture* capture_;
    std::size_t first_lane_;
    std::uint32_t file_;
    ByteOrder order_;
    /// By CPU. The last is for samples that name none.
    std::vector<std::uint32_t> lanes_;
    std::vector<Damage> damage_;
    perf::OrderedRecords records_;
    std::unordered_map<std::uint32_t, TaskName> names_;
    std::uint64_t last_time_ = 0;
    std::uint64_t placed_losses_ = 0;
    std::uint64_t total_losses_ = 0;
    std::uint64_t blocks_ = 0;
    std::uint64_t first_block_ = 0;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Feed> make_sample_feed(const Plan& plan, std::size_t first_lane) {
    return std::make_unique<SampleFeed>(plan, first_lane);
}

}  // namespace traceevt
