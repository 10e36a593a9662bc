// Requests from their issue to a block device until it has completed them.
#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "spans/finder.hpp"
#include "stream/survey.hpp"
#include "values/number_field.hpp"

namespace traceevt {
namespace {

/// What a tracepoint, or a record of the blk tracer, says of a request.
struct RequestEvent {
    enum class Step : std::uint8_t { Issue, Requeue, Complete };

    Step step = Step::Issue;
    std::uint64_t device = 0;
    /// As in `rwbs`: R, W, D for a discard, F for a flush, N for any other.
    char operation = 'N';
    /// Nothing for -1, which a flush completes at.
    std::optional<std::uint64_t> sector;
    std::uint64_t sectors = 0;
    bool has_failed = false;
};

struct TracepointFields {
    TracepointFields(const EventType* type, RequestEvent::Step own_step)
        : id(type->id()),
          step(own_step),
          device(type, "dev"),
          sector(type, "sector"),
          sectors(type, "nr_sector"),
          error(type, "error", "errors"),
          flags(type->find_field("rwbs")) {}

    [[nodiscard]] std::optional<RequestEvent> read(Bytes payload) const {
        const std::optional<std::uint64_t> place = sector.in(payload);
        if (!place) return std::nullopt;
        std::string_view letters = flags == nullptr ? "" : flags->text(payload).value_or("");
        // An F before the operation asks for a flush first.
        if (letters.size() > 1 && letters[0] == 'F' && std::string_view{"RWDFN"}.contains(letters.substr(1, 1)))
            letters.remove_prefix(1);
        return RequestEvent{step,
                            device.in(payload).value_or(0),
                            letters.empty() ? '?' : letters[0],
                            place == sector.all_ones() ? std::nullopt : place,
                            sectors.in(payload).value_or(0),
                            error.in(payload).value_or(0) != 0};
    }

    std::uint16_t id;
    RequestEvent::Step step;
    NumberField device, sector, sectors, error;
    const Field* flags;
};

struct TracerFields {
    explicit TracerFields(const EventType* type)
        : action(type, "action"),
          device(type, "device"),
          sector(type, "sector"),
          bytes(type, "bytes"),
          error(type, "error") {}

    /// The numbers are those of linux/blktrace_api.h.
    [[nodiscard]] std::optional<RequestEvent> read(Bytes payload) const {
        constexpr std::uint64_t kRequeue = 6;
        constexpr std::uint64_t kIssue = 7;
        constexpr std::uint64_t kComplete = 8;
        constexpr std::uint64_t kWrite = 1U << 17;
        constexpr std::uint64_t kNotify = 1U << 26;
        const std::uint64_t bits = action.in(payload).value_or(0);
        const std::uint64_t step = bits & 0xffU;
        if ((bits & kNotify) != 0 || step < kRequeue || step > kComplete) return std::nullopt;
        const std::optional<std::uint64_t> place = sector.in(payload);
        using enum RequestEvent::Step;
        return RequestEvent{step == kIssue ? Issue : (step == kRequeue ? Requeue : Complete),
                            device.in(payload).value_or(0),
                            (bits & kWrite) != 0 ? 'W' : 'R',
                            place == UINT64_MAX ? std::nullopt : place,
                            bytes.in(payload).value_or(0) >> 9,
                            error.in(payload).value_or(0) != 0};
    }

    NumberField action, device, sector, bytes, error;
};

class BlockFinder final : public SpanFinder {
public:
    explicit BlockFinder(const FinderSetup& setup)
        : SpanFinder(setup), tracer_(parts_of(setup.catalog()).blk_type), name_owner_(setup.names->new_owner()) {
        starts = types_named("block", "block_rq_issue");
        ends = types_named("block", "block_rq_complete");
        others = types_named("block", "block_rq_requeue");
        for (const EventType* type : starts) tracepoints_.emplace_back(type, RequestEvent::Step::Issue);
        for (const EventType* type : ends) tracepoints_.emplace_back(type, RequestEvent::Step::Complete);
        for (const EventType* type : others) tracepoints_.emplace_back(type, RequestEvent::Step::Requeue);
        // The tracer tells of the same requests.
        if (const EventType* type = parts_of(setup.catalog()).blk_type;
            type != nullptr && !has_records(*setup.plan, starts)) {
            tracepoints_.clear();
            others.clear();
            starts = ends = {type};
        }
        take_one_instance();
    }

    void see(const Record& record, const Lane& lane) override {
        const auto fields = std::ranges::find(tracepoints_, record.type, &TracepointFields::id);
        const std::optional<RequestEvent> event =
            fields == tracepoints_.end() ? tracer_.read(record.payload()) : fields->read(record.payload());
        if (!event) return;
        const Key key = key_of(*event);
        // Flushes all have one key, and each hardware queue can have one in flight. Its CPU is the best clue.
        const auto [first, last] = in_flight_.equal_range(key);
        auto found =
            std::find_if(first, last, [&](const auto& other) { return other.second.issue.lane() == record.lane; });
        const bool is_issue = event->step == RequestEvent::Step::Issue;
        if (found == last && (!is_issue || key.has_data)) found = first;
        if (is_issue) {
            if (found != last) give_up(found, std::nullopt);
            issue(key, event->sectors, record, lane);
        } else if (found != last && event->step == RequestEvent::Step::Requeue) {
            in_flight_.erase(found);
        } else if (found != last) {
            complete(found, *event, record, lane);
        }
    }

    void finish(std::uint64_t end) override {
        while (!in_flight_.empty()) give_up(in_flight_.begin(), end);
    }

private:
    struct Key {
        std::uint64_t device = 0;
        std::uint64_t sector = 0;
        char operation = 0;
        bool has_data = false;

        auto operator<=>(const Key&) const = default;
    };
    struct Request {
        KeptEvent issue;
        std::uint64_t sectors_left = 0;
    };
    using Requests = std::multimap<Key, Request>;

    /// A flush, or a command for the device itself, is issued at sector 0 and may complete at -1.
    static Key key_of(const RequestEvent& event) {
        if (!event.sector || event.operation == 'N') return {event.device, 0, event.operation, false};
        return {event.device, *event.sector, event.operation, event.sectors != 0};
    }

    std::string_view name_of(const Key& key) {
        return setup_.names->of(name_owner_, key.device,
                                [&] { return fmt::format("{},{}", key.device >> 20, key.device & 0xfffffU); });
    }

    void issue(const Key& key, std::uint64_t sectors, const Record& record, const Lane& lane) {
        if (in_flight_.size() == limits::kDistinctKeys)
            throw Error(fmt::format("more than the limit of {} requests have not completed", limits::kDistinctKeys));
        keep(in_flight_.emplace(key, Request{{}, sectors})->second.issue, record, lane);
    }

    void complete(Requests::iterator request, const RequestEvent& event, const Record& record, const Lane& lane) {
        auto node = in_flight_.extract(request);
        Request& own = node.mapped();
        if (!node.key().has_data || event.has_failed || event.sectors >= own.sectors_left)
            return deliver(span_to(SpanKind::Block, own.issue, record, lane), name_of(node.key()));
        // A driver may complete a request in parts.
        node.key().sector += event.sectors;
        own.sectors_left -= event.sectors;
        in_flight_.insert(std::move(node));
    }

    void give_up(Requests::iterator request, std::optional<std::uint64_t> end) {
        deliver(FoundSpan::from(SpanKind::Block, request->second.issue, end), name_of(request->first));
        in_flight_.erase(request);
    }

    std::vector<TracepointFields> tracepoints_;
    TracerFields tracer_;
    std::uint32_t name_owner_;
    Requests in_flight_;
};

}  // namespace

std::unique_ptr<SpanFinder> make_block_finder(const FinderSetup& setup) {
    return std::make_unique<BlockFinder>(setup);
}

}  // namespace traceevt
