// From perf's samples to records. Order and task names depend on all that came before, so a claim settles those and
// copies the samples as they are. Taking them apart is left to `fill`, which any thread can do.
#include "input/perf/ordered_records.hpp"
#include "stream/feed.hpp"
#include "stream/sample.hpp"

namespace traceevt {
namespace {

using TaskName = std::array<char, 16>;

/// What stands before each sample's bytes in a claimed block. A loss has no bytes.
struct Claimed {
    std::uint64_t offset = 0;
    std::uint64_t lost_time = 0;
    std::uint64_t lost_count = 0;
    TaskName task{};
    std::uint32_t size = 0;
    std::uint32_t lost_cpu = 0;
    bool is_loss = false;
};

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
          records_(*capture_->perf, [this](const Damage& damage) { damage_.push_back(damage); }) {
        for (std::size_t i = first_lane; i < plan.lanes.size() && plan.lanes[i].file == file_; ++i) {
            lanes_[plan.lanes[i].cpu.value_or(capture_->cpu_count)] = static_cast<std::uint32_t>(i);
        }
    }

    bool claim(LoadedBlock& load, Loader& /*loader*/) override {
        do {
            plan_->throw_if_stopped();
            if (ended_) return false;
            next_block(load);
        } while (load.address < first_block_);
        return true;
    }

    void fill(LoadedBlock& load, Loader& loader) const override {
        std::string& claimed = loader.unpacker.packed;
        claimed.assign(load.bytes, 0, load.size);
        load.storage.resize(std::max(load.storage.size(), kRecordsPerBlock + 1));
        // What is made of a sample is no longer than this, since its chain and payload are parts of it.
        load.bytes.resize(
            std::max(load.bytes.size(), load.size + kRecordsPerBlock * (sizeof(SamplePart) + kMadePayloadSize)));
        char* at = load.bytes.data();
        perf::Fields fields;
        for (std::string_view rest = claimed; !rest.empty();) {
            Claimed entry;
            std::memcpy(&entry, rest.data(), sizeof entry);
            const perf::RawRecord sample{perf::Sample, as_bytes(rest.substr(sizeof entry, entry.size)), entry.offset};
            rest.remove_prefix(sizeof entry + entry.size);
            if (entry.is_loss) {
                Record& record = load.storage[load.count] = Record::loss(0, 0, entry.lost_count);
                if (place(record, entry.lost_cpu, entry.lost_time) && plan_->lanes[record.lane].is_chosen) ++load.count;
            } else if (read_fields(*capture_->perf, sample, fields)) {
                at = add_sample(at, entry, fields, load, loader.selectors[file_]);
            } else {
                load.damage.push_back(perf::bad_sample(*capture_->perf, entry.offset));
            }
        }
    }

    void go_to(std::uint64_t address) override { first_block_ = address; }

private:
    static constexpr std::uint32_t kNoLane = UINT32_MAX;
    static constexpr std::uint32_t kNoCpu = UINT32_MAX;
    static constexpr std::size_t kRecordsPerBlock = 512;
    static constexpr std::size_t kMadePayloadSize = 32;

    /// A block has the same samples whatever is selected, so that its number can serve as an address.
    void next_block(LoadedBlock& load) {
        const std::uint64_t start = records_.position();
        load.address = blocks_++;
        load.lane = first_lane_;
        load.count = load.size = 0;
        load.edges = {};
        for (std::size_t seen = 0; seen < kRecordsPerBlock && load.size < 2 * BlockReader::kUsualBlockSize && !ended_;
             ++seen) {
            const perf::RawRecord* record = records_.next();
            ended_ = record == nullptr;
            if (record != nullptr) read(*record, load);
        }
        if (ended_ && total_losses_ > placed_losses_) claim_loss(load, kNoCpu, total_losses_ - placed_losses_);
        load.stored_size = static_cast<std::uint32_t>(records_.position() - start);
        load.damage = std::exchange(damage_, {});
    }

    static void append(LoadedBlock& load, const Claimed& entry, Bytes bytes) {
        const std::size_t end = load.size + sizeof entry + bytes.size();
        if (load.bytes.size() < end) load.bytes.resize(end + BlockReader::kUsualBlockSize);
        std::memcpy(&load.bytes[load.size], &entry, sizeof entry);
        write_text(&load.bytes[load.size + sizeof entry], as_text(bytes));
        load.size = static_cast<std::uint32_t>(end);
    }

    void claim_loss(LoadedBlock& load, std::uint32_t cpu, std::uint64_t count) const {
        append(load, {.lost_time = last_time_, .lost_count = count, .lost_cpu = cpu, .is_loss = true}, {});
    }

    void read(const perf::RawRecord& record, LoadedBlock& load) {
        const perf::Stamp& stamp = records_.stamp();
        if (stamp.time != 0 && stamp.time != UINT64_MAX) last_time_ = stamp.time;
        if (record.type != perf::Sample) return read_other(record, load);
        if (recent_tid_ != stamp.tid) {
            const auto name = stamp.tid == 0 ? names_.end() : names_.find(static_cast<std::uint32_t>(stamp.tid));
            recent_name_ = name == names_.end() ? TaskName{} : name->second;
            recent_tid_ = stamp.tid;
        }
        append(load,
               {.offset = record.offset, .task = recent_name_, .size = static_cast<std::uint32_t>(record.body.size())},
               record.body);
    }

    void read_other(const perf::RawRecord& record, LoadedBlock& load) {
        perf::Words words{record.body, order_};
        const auto cpu = [&] {
            perf::Fields fields;
            read_fields(*capture_->perf, record, fields);
            return fields.cpu.value_or(kNoCpu);
        };
        recent_tid_.reset();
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
            claim_loss(load, cpu(), count);
        } else if (record.type == perf::LostSamples) {
            // Those with no time are perf's totals at the end, which take in the losses that were placed before.
            if (records_.stamp().time != 0) {
                claim_loss(load, cpu(), words.u64());
            } else {
                total_losses_ += words.u64();
            }
        }
    }

    /// False if it is outside the selection.
    bool place(Record& record, std::uint32_t cpu, std::uint64_t time) const {
        const std::uint32_t lane = lanes_[std::min(cpu, capture_->cpu_count)];
        const Corrections& corrections = capture_->corrections;
        record.time = corrections.is_sum() ? shift_(time) : corrections.apply(time, cpu);
        record.lane = static_cast<std::uint16_t>(lane);
        return lane != kNoLane && record.time >= plan_->from && record.time <= plan_->to;
    }

    /// Lays out the call chain, the header and the payload from `at` on, and returns their end.
    char* add_sample(char* at, const Claimed& entry, const perf::Fields& fields, LoadedBlock& load,
                     Selector& selector) const {
        // Higher values mark where the chain goes from the kernel to user space.
        constexpr std::uint64_t kFirstMark = UINT64_MAX - 4094;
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
            load.damage.push_back({Damage::Kind::ShortRecord, capture_->name, entry.offset, fields.cpu,
                                   selector.describe_short(payload)});
            if (payload.size() < common::kSize) return at;
        }
        std::uint16_t chain_size = 0;
        for (perf::Words chain{fields.call_chain, order_}; !chain.rest().empty();) {
            const std::uint64_t address = chain.u64();
            if (address >= kFirstMark) continue;
            at = write_text(at, as_text(std::as_bytes(std::span{&address, 1})));
            ++chain_size;
        }
        const bool has_task = (fields.event->sample_type & perf::Tid) != 0;
        const SamplePart* header = new (at) SamplePart{fields.period.value_or(1),
                                                       entry.offset,
                                                       fields.time.value_or(0),
                                                       entry.task,
                                                       has_task ? fields.tid : common::pid(payload.data(), order_),
                                                       chain_size,
                                                       made == nullptr ? KnownFlags::All : KnownFlags::None};
        at += sizeof *header;
        write_text(at, as_text(payload));
        Record& record = load.storage[load.count] = {.data = reinterpret_cast<const std::byte*>(at),
                                                     .size = static_cast<std::uint32_t>(payload.size()) & 0xffffffU,
                                                     .type = type};
        if (place(record, fields.cpu.value_or(kNoCpu), header->time)) {
            Verdict verdict = rule.rule.can_keep() ? Verdict::Kept : Verdict::Filtered;
            if (!rule.is_uniform)
                verdict = selector.judge(rule, {payload, &plan_->lanes[record.lane], header->pid, header->task_name()});
            if (!plan_->lanes[record.lane].is_chosen) verdict = Verdict::OfOtherTask;
            if (deliver(record, verdict, rule.need)) ++load.count;
        }
        return at + round_up(payload.size(), alignof(SamplePart));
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
    perf::OrderedRecords records_;
    std::unordered_map<std::uint32_t, TaskName> names_;
    std::optional<std::int32_t> recent_tid_;
    TaskName recent_name_{};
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
