// From the lines of a text trace to records, in the text's own order.
#include <fmt/core.h>

#include "stream/feed.hpp"
#include "stream/text_payload.hpp"

namespace traceevt {
namespace {

/// The lane of each CPU of each instance.
class TextLanes {
public:
    TextLanes(const Plan& plan, std::uint32_t file)
        : capture_(plan.captures[file]), lanes_(capture_->instances.size() * (capture_->cpu_count + 1)) {
        for (std::size_t i = 0; i < plan.lanes.size(); ++i) {
            const Lane& lane = plan.lanes[i];
            if (lane.file == file)
                lanes_[index_of(lane.instance, lane.cpu.value_or(text::Line::kNoCpu))] = static_cast<std::uint16_t>(i);
        }
    }

    /// Nothing if the plan does not read it.
    [[nodiscard]] [[gnu::always_inline]] std::optional<std::uint16_t> of(const text::Line& line) const {
        const std::vector<Instance>& instances = capture_->instances;
        const auto instance =
            line.instance.empty() ? instances.begin() : std::ranges::find(instances, line.instance, &Instance::name);
        return instance == instances.end() ? std::nullopt : lanes_[index_of(&*instance, line.cpu)];
    }

private:
    [[nodiscard]] std::size_t index_of(const Instance* instance, std::uint32_t cpu) const {
        return static_cast<std::size_t>(instance - capture_->instances.data()) * (capture_->cpu_count + 1) +
               std::min(cpu, capture_->cpu_count);
    }

    const Capture* capture_;
    std::vector<std::optional<std::uint16_t>> lanes_;
};

/// Fills one block from one piece.
class PieceLoader {
public:
    PieceLoader(const Plan& plan, const TextLanes& lanes, const text::Piece& piece, LoadedBlock& load,
                Selector& selector)
        : plan_(&plan),
          capture_(plan.lanes[load.lane].capture),
          file_(capture_->text.get()),
          lanes_(&lanes),
          piece_(&piece),
          load_(&load),
          selector_(&selector),
          writer_(*file_, load.bytes),
          running_(piece.running) {
        for (const auto& [slot, function] : piece.open_calls) calls_.enter(slot, function);
    }

    void load(std::string_view piece_text) {
        text::EventReader reader{file_->has_old_plugin, [this](std::string_view name) { return can_skim(name); }};
        reader.start(piece_text);
        load_->storage.clear();
        while (text::Item* item = reader.next()) {
            const std::uint64_t offset = piece_->offset + item->offset;
            if (offset >= file_->start && offset < file_->end) see(*item, offset);
        }
        end_losses(piece_->next_time);
        end_unread_lines();
        load_->count = load_->storage.size();
        // Only now do the bytes stay where they are.
        for (Record& record : load_->records()) {
            if (!record.has(Record::Loss))
                record.data = as_bytes(load_->bytes).data() + std::exchange(record.annotation_bytes, 0);
        }
        put_leaf_exits_in_order();
        if (piece_->is_out_of_order) std::ranges::stable_sort(load_->storage, {}, &Record::time);
    }

private:
    using LineKind = text::Line::Kind;

    bool can_skim(std::string_view name) {
        const auto type = file_->types.find(name);
        if (plan_->needs.fields || piece_->has_bad_event || type == file_->types.end()) return false;
        const Selector::TypeRule& rule = selector_->rule_for(type->second.id());
        return rule.is_uniform && (rule.need == Need::None || !file_->lacks_names);
    }

    void see(text::Item& item, std::uint64_t offset) {
        text::Line& line = item.line;
        const bool lacks_time = line.clock == text::Clock::None && capture_->has_times();
        if (line.kind == LineKind::Event && !lacks_time) return see_event(item, offset);
        if (line.kind == LineKind::TaskSwitch) {
            running_[line.cpu] = line.pid;
        } else if (line.kind == LineKind::Loss || line.kind == LineKind::BufferStart) {
            if (line.kind == LineKind::Loss) calls_.clear();
            add_loss(lanes_->of(line), line.lost, line.kind == LineKind::Loss);
        } else if (line.kind != LineKind::CpuCount) {
            see_unread_line(item, offset);
        }
    }

    void see_unread_line(const text::Item& item, std::uint64_t offset) {
        const std::uint64_t number = piece_->first_line + item.line_index;
        if (unread_ && number > unread_->last + 1) end_unread_lines();
        if (!unread_) add_loss(item.has_head ? lanes_->of(item.line) : latest_lane_, std::nullopt, false);
        unread_ = unread_ ? Unread{unread_->offset, unread_->first, number} : Unread{offset, number, number};
    }

    void end_unread_lines() {
        if (!unread_) return;
        const auto [offset, first, last] = *std::exchange(unread_, std::nullopt);
        const std::string lines =
            first == last ? fmt::format("line {}", first) : fmt::format("lines {} to {}", first, last);
        load_->damage.push_back({Damage::Kind::Line, capture_->name, offset, std::nullopt, lines + " cannot be read"});
    }

    void add_loss(std::optional<std::uint16_t> lane, std::optional<std::uint64_t> count, bool is_shown) {
        if (!lane) return;
        if (is_shown && plan_->lanes[*lane].is_chosen) {
            losses_.push_back(Record::loss(0, *lane, count));
        } else if (plan_->needs.gaps) {
            losses_.push_back(hidden_loss(0, *lane));
        }
    }

    /// A loss has the time of the event after it. Gives whether one is shown.
    bool end_losses(std::uint64_t time) {
        bool is_shown = false;
        for (Record& loss : losses_) {
            if (!place(loss, time)) continue;
            load_->storage.push_back(loss);
            is_shown = is_shown || !loss.has(Record::Hidden);
        }
        losses_.clear();
        return is_shown;
    }

    /// False if it is outside the window.
    bool place(Record& record, std::uint64_t time) const {
        const Corrections& corrections = capture_->corrections;
        record.time = corrections.is_sum() ? shift_(time) : corrections.apply(time, plan_->lanes[record.lane].cpu);
        return record.time >= plan_->from && record.time <= plan_->to;
    }

    std::uint64_t address_of(std::string_view name) {
        if (!functions_) functions_.emplace();
        return functions_->find(name, [&] { return std::pair{name, file_->address_of(name)}; });
    }

    std::uint64_t function_of(const text::Item& item) {
        const text::GraphCall& call = *item.call;
        const text::CallSlot slot = text::CallSlot::of(item);
        const std::uint64_t open = call.kind == text::GraphCall::Kind::Exit ? calls_.leave(slot) : 0;
        const std::uint64_t function = call.function.empty() && open != 0 ? open : address_of(call.function);
        if (call.kind == text::GraphCall::Kind::Entry) calls_.enter(slot, function);
        return function;
    }

    const text::TypeLayout* type_of(const text::EventName& event) {
        if (event.index >= types_.size()) types_.resize(event.index + 1);
        const text::TypeLayout*& type = types_[event.index];
        if (type != nullptr) return type;
        const auto found = file_->types.find(event.name);
        return type = found == file_->types.end() ? nullptr : &found->second;
    }

    [[gnu::noinline]] Verdict judge(const Selector::TypeRule& rule, Bytes payload, std::uint16_t lane) {
        const auto* part = reinterpret_cast<const SamplePart*>(payload.data()) - 1;
        const Candidate candidate{payload, &plan_->lanes[lane], part->pid, part->task_name()};
        const Verdict verdict = selector_->judge(rule, candidate);
        if (!follows_stacks_) return verdict;
        StackOwners& owners = stack_owners_[lane];
        const bool is_kept = verdict == Verdict::Kept;
        if (!rule.is_stack) {
            owners.see_event(candidate.payload, is_kept);
            return verdict;
        }
        if (settled_by_name(*selector_, rule, candidate, is_kept).value_or(owners.keeps(candidate.payload, is_kept)))
            return Verdict::Kept;
        return is_kept ? Verdict::Filtered : verdict;
    }

    void see_event(text::Item& item, std::uint64_t offset) {
        text::Line& line = item.line;
        const text::TypeLayout* type = type_of(*item.event);
        // The file has changed since it was opened.
        if (type == nullptr) return see_unread_line(item, offset);
        const std::uint64_t function = item.call ? function_of(item) : 0;
        if (const auto task = line.pid == text::Line::kNoPid ? running_.find(line.cpu) : running_.end();
            task != running_.end())
            line.pid = task->second;
        const bool follows_loss = !losses_.empty() && end_losses(line.time);
        // The bytes are the same under any selection, so that a Position holds.
        const auto [start, size] = writer_.write(item, *type, function, offset);
        const std::optional<std::uint16_t> lane = lanes_->of(line);
        if (!lane) return;
        latest_lane_ = lane;
        const Selector::TypeRule& rule = selector_->rule_for(type->id());
        Verdict verdict = rule.uniform_verdict;
        if (!rule.is_uniform || follows_stacks_)
            verdict = judge(rule, as_bytes(load_->bytes).subspan(start, size), *lane);
        Record& record = load_->storage.emplace_back(Record{});
        record.size = static_cast<std::uint32_t>(size) & 0xffffffU;
        record.marks = follows_loss ? Record::AfterLoss : 0;
        record.lane = *lane;
        record.type = type->id();
        record.annotation_bytes = start;
        if (!plan_->lanes[*lane].is_chosen) verdict = Verdict::OfOtherTask;
        if (!place(record, line.time) || !deliver(record, verdict, rule.need)) return load_->storage.pop_back();
        if (item.is_leaf_exit() && line.layout == text::Layout::Graph) leaf_exits_.push_back(load_->storage.size() - 1);
    }

    /// The kernel prints a leaf where it starts, though other CPUs may log before it ends.
    void put_leaf_exits_in_order() {
        RecordStorage& records = load_->storage;
        for (auto exit = leaf_exits_.rbegin(); exit != leaf_exits_.rend(); ++exit) {
            for (std::size_t i = *exit; i + 1 < records.size() && records[i + 1].time < records[i].time &&
                                        records[i + 1].lane != records[i].lane;
                 ++i)
                std::swap(records[i], records[i + 1]);
        }
    }

    struct Unread {
        std::uint64_t offset;
        std::uint64_t first;
        std::uint64_t last;
    };

    const Plan* plan_;
    const Capture* capture_;
    const text::TextFile* file_;
    const TextLanes* lanes_;
    const text::Piece* piece_;
    LoadedBlock* load_;
    Selector* selector_;
    bool follows_stacks_ = selector_->filter().takes_stacks_along() && !selector_->keeps_all();
    Corrections::Shift shift_ = capture_->corrections.as_shift();
    TextPayloadWriter writer_;
    std::map<std::uint32_t, std::int32_t> running_;
    text::OpenCalls<std::uint64_t> calls_;
    std::optional<text::RecentNames<std::uint64_t, 1024>> functions_;
    std::vector<const text::TypeLayout*> types_;
    std::vector<Record> losses_;
    std::optional<std::uint16_t> latest_lane_;
    std::optional<Unread> unread_;
    std::unordered_map<std::uint16_t, StackOwners> stack_owners_;
    std::vector<std::size_t> leaf_exits_;
};

class TextFeed : public Feed {
public:
    TextFeed(const Plan& plan, std::size_t first_lane)
        : plan_(&plan),
          first_lane_(first_lane),
          capture_(plan.lanes[first_lane].capture),
          lanes_(plan, plan.lanes[first_lane].file) {}

    bool claim(LoadedBlock& load, Loader& /*loader*/) override {
        const std::vector<text::Piece>& pieces = capture_->text->pieces;
        while (next_ < pieces.size() && !is_wanted(pieces[next_])) ++next_;
        if (next_ >= pieces.size()) return false;
        load.stored_size = load.size = pieces[next_].size;
        load.address = next_++;
        load.lane = first_lane_;
        load.count = 0;
        load.types = TypeSketch::full();
        load.edges = {};
        load.damage.clear();
        return true;
    }

    void fill(LoadedBlock& load, Loader& loader) const override {
        const text::Piece& piece = capture_->text->pieces[static_cast<std::size_t>(load.address)];
        const std::string_view bytes =
            text::read_run(*capture_->text->source, piece.offset, piece.size, loader.unpacker.packed);
        const std::size_t size = bytes.size();
        if (size < piece.size)
            load.damage.push_back(
                {Damage::Kind::Truncated, capture_->name, piece.offset + size, std::nullopt, "the file has shrunk"});
        PieceLoader{*plan_, lanes_, piece, load, loader.selectors[plan_->lanes[first_lane_].file]}.load(bytes);
    }

    void go_to(std::uint64_t address) override { next_ = static_cast<std::size_t>(address); }
    bool keep_only_ends() override {
        keeps_only_ends_ = !plan_->has_window() && plan_->keeps_all(plan_->lanes[first_lane_].file);
        return keeps_only_ends_;
    }

private:
    [[nodiscard]] bool is_wanted(const text::Piece& piece) const {
        if (keeps_only_ends_) return piece.has_an_end;
        if (!piece.times || !capture_->corrections.is_sum()) return true;
        const Corrections::Shift shift = capture_->corrections.as_shift();
        return shift(piece.times->first) <= plan_->to &&
               shift(std::max(piece.times->last, piece.next_time)) >= plan_->from;
    }

    const Plan* plan_;
    std::size_t first_lane_;
    const Capture* capture_;
    TextLanes lanes_;
    std::size_t next_ = 0;
    bool keeps_only_ends_ = false;
};

}  // namespace

std::unique_ptr<Feed> make_text_feed(const Plan& plan, std::size_t first_lane) {
    return std::make_unique<TextFeed>(plan, first_lane);
}

}  // namespace traceevt
