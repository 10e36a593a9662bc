// From perf's samples to records. What a sample is depends on all that came before, so a claim lays them out. The
// selection is left to `fill`, which any thread can do.
#include "stream/feed.hpp"
#include "stream/sample.hpp"
#include "stream/sample_payload.hpp"

namespace traceevt {
namespace {

class SampleFeed : public Feed {
public:
    SampleFeed(const Plan& plan, std::size_t first_lane)
        : plan_(&plan),
          capture_(plan.lanes[first_lane].capture),
          first_lane_(first_lane),
          file_(plan.lanes[first_lane].file),
          order_(capture_->perf->order),
          shift_(capture_->corrections.as_shift()),
          lanes_(capture_->cpu_count + 1, kNoLane),
          payloads_(*capture_, plan.needs.fields || plan.needs.texts || !plan.keeps_all(file_)) {
        for (std::size_t i = first_lane; i < plan.lanes.size() && plan.lanes[i].file == file_; ++i) {
            lanes_[plan.lanes[i].cpu.value_or(capture_->cpu_count)] = static_cast<std::uint32_t>(i);
        }
    }

    bool claim(LoadedBlock& load, Loader& /*loader*/) override {
        if (!walk_)
            walk_.emplace(*capture_->perf, [this](const Damage& damage) { damage_.push_back(damage); }, plan_->threads);
        do {
            plan_->throw_if_stopped();
            if (ended_) return false;
            next_block(load);
        } while (load.address < first_block_);
        return true;
    }

    void fill(LoadedBlock& load, Loader& loader) const override {
        for (Record& record : std::span{load.storage}.first(std::exchange(load.count, 0))) {
            if (!record.has(Record::Loss)) {
                // The block's bytes could still move while it was claimed, so the record has only its offset.
                record.data = as_bytes(load.bytes).data() + std::exchange(record.annotation_bytes, 0);
                if (!select(record, load, loader.selectors[file_])) continue;
            }
            if (Record& kept = load.storage[load.count++]; &kept != &record) kept = record;
        }
    }

    void go_to(std::uint64_t address) override { first_block_ = address; }

    /// This needs neither order nor names.
    bool find_ends(const std::function<void(std::size_t, std::uint64_t)>& visit) override {
        const PerfFile& file = *capture_->perf;
        const auto reads_counts = [](const PerfEvent& event) { return (event.sample_type & perf::Counts) != 0; };
        if (file.hardware || !plan_->keeps_all(file_) || std::ranges::any_of(file.events, reads_counts)) return false;
        std::vector<std::pair<std::uint64_t, std::uint64_t>> ends(plan_->lanes.size(), {UINT64_MAX, 0});
        perf::RecordReader reader{file, [](const Damage& /*found_with_the_samples*/) {}};
        perf::Fields fields;
        Record record{};
        while (const perf::RawRecord* raw = reader.next()) {
            plan_->throw_if_stopped();
            if (raw->type != perf::Sample || !read_fields(file, *raw, fields) || !place(record, fields)) continue;
            auto& [first, last] = ends[record.lane];
            first = std::min(first, record.time);
            last = std::max(last, record.time);
        }
        for (std::size_t lane = 0; lane < ends.size(); ++lane) {
            if (ends[lane].first > ends[lane].second || !plan_->lanes[lane].is_chosen) continue;
            visit(lane, ends[lane].first);
            visit(lane, ends[lane].second);
        }
        return true;
    }

private:
    static constexpr std::uint32_t kNoLane = UINT32_MAX;
    static constexpr std::size_t kRecordsPerBlock = 512;

    /// A block has the same samples whatever is selected, so that its number can serve as an address.
    void next_block(LoadedBlock& load) {
        const std::uint64_t start = walk_->position();
        load.address = blocks_++;
        load.lane = first_lane_;
        load.count = load.size = 0;
        load.types = TypeSketch::full();
        load.edges = {};
        load.storage.resize(std::max(load.storage.size(), kRecordsPerBlock + 1));
        std::size_t weight = 0;
        for (std::size_t seen = 0; seen < kRecordsPerBlock && weight < 2 * BlockReader::kUsualBlockSize; ++seen) {
            const perf::Item* item = walk_->next();
            ended_ = item == nullptr;
            if (ended_) break;
            add(*item, load);
            weight += item->fields.raw.size() + 16 * item->chain.size();
        }
        load.stored_size = static_cast<std::uint32_t>(walk_->position() - start);
        load.damage = std::exchange(damage_, {});
    }

    /// False if it is outside the selection.
    bool place(Record& record, const perf::Fields& fields) const {
        const std::uint32_t cpu = fields.cpu.value_or(UINT32_MAX);
        const std::uint32_t lane = lanes_[std::min(cpu, capture_->cpu_count)];
        const Corrections& corrections = capture_->corrections;
        const std::uint64_t time = fields.time.value_or(0);
        record.time = corrections.is_sum() ? shift_(time) : corrections.apply(time, cpu);
        record.lane = static_cast<std::uint16_t>(lane);
        return lane != kNoLane && record.time >= plan_->from && record.time <= plan_->to;
    }

    void add(const perf::Item& item, LoadedBlock& load) {
        const perf::Fields& fields = item.fields;
        Record placed{};
        if (!place(placed, fields)) return;
        if (fields.event == nullptr) {
            if (plan_->lanes[placed.lane].is_chosen)
                load.storage[load.count++] = Record::loss(placed.time, placed.lane, fields.period);
            return;
        }
        const bool is_made = fields.event->made_type != nullptr;
        const Bytes payload = is_made ? payloads_.of(item, walk_->kernel()) : fields.raw;
        const std::size_t start = load.size + 16 * item.chain.size() + sizeof(SamplePart);
        const auto end = static_cast<std::size_t>(round_up(start + payload.size(), alignof(SamplePart)));
        if (load.bytes.size() < end + kCopyStep) load.bytes.resize(end + BlockReader::kUsualBlockSize);
        char* at = &load.bytes[load.size];
        if (!item.chain.empty()) {
            at = write_text(at, as_text(std::as_bytes(std::span{item.chain_keys})));
            at = write_text(at, as_text(std::as_bytes(std::span{item.chain})));
        }
        const bool has_task = (fields.event->sample_type & perf::Tid) != 0 || payload.size() < common::kSize;
        new (at) SamplePart{.period = fields.period.value_or(1),
                            .offset = item.offset,
                            .time = fields.time.value_or(0),
                            .ip_key = is_made || !item.chain.empty() ? item.ip_key : 0,
                            .task = item.task,
                            .pid = has_task ? fields.tid : common::pid(payload.data(), order_),
                            .chain_size = static_cast<std::uint16_t>(item.chain.size()),
                            .known_flags = is_made ? KnownFlags::None : KnownFlags::All};
        write_text(&load.bytes[start], as_text(payload));
        load.storage[load.count++] = {
            .time = placed.time,
            .size = static_cast<std::uint32_t>(payload.size()) & 0xffffffU,
            .lane = placed.lane,
            .type = payload.size() < common::kSize ? std::uint16_t{} : common::type(payload.data(), order_),
            .annotation_bytes = start};
        load.size = static_cast<std::uint32_t>(end);
    }

    /// False if it does not go on.
    bool select(Record& record, LoadedBlock& load, Selector& selector) const {
        const Lane& lane = plan_->lanes[record.lane];
        const SamplePart& sample = *sample_of(record, lane);

        const Selector::TypeRule& rule = selector.rule_for(record.type);
        if (record.size < rule.minimum_size) {
            Damage damage = capture_->perf->damage(Damage::Kind::ShortRecord, sample.offset,
                                                   selector.describe_short(record.payload()));
            damage.cpu = lane.cpu;
            load.damage.push_back(std::move(damage));
            if (record.size < common::kSize) return false;
        }
        Verdict verdict = rule.uniform_verdict;
        if (!rule.is_uniform) verdict = selector.judge(rule, {record.payload(), &lane, sample.pid, sample.task_name()});
        return deliver(record, lane.is_chosen ? verdict : Verdict::OfOtherTask, rule.need);
    }

    const Plan* plan_;
    const Capture* capture_;
    std::size_t first_lane_;
    std::uint32_t file_;
    ByteOrder order_;
    Corrections::Shift shift_;
    /// By CPU. The last is for samples that name none.
    std::vector<std::uint32_t> lanes_;
    /// The rest belongs to the thread that claims.
    alignas(64) std::vector<Damage> damage_;
    std::optional<perf::SampleWalk> walk_;
    SamplePayloads payloads_;
    std::uint64_t blocks_ = 0;
    std::uint64_t first_block_ = 0;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Feed> make_sample_feed(const Plan& plan, std::size_t first_lane) {
    return std::make_unique<SampleFeed>(plan, first_lane);
}

}  // namespace traceevt
