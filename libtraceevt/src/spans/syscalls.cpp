// System calls, from the raw events, the named ones, or both.
#include <fmt/core.h>

#include "base/cached_map.hpp"
#include "base/strings.hpp"
#include "spans/finder.hpp"
#include "values/number_field.hpp"
#include "values/syscall_names.hpp"

namespace traceevt {
namespace {

/// With both kinds of event a call has two entries and two exits, in an order that depends on the architecture. Its
/// times are then those of the kind that comes second, and its events the named entry and the raw exit, which hold
/// more.
class SyscallFinder final : public SpanFinder {
public:
    explicit SyscallFinder(const FinderSetup& setup)
        : SpanFinder(setup), numbers_(setup.catalog()), name_owner_(setup.names->new_owner()) {
        starts = types_named("raw_syscalls", "sys_enter");
        ends = types_named("raw_syscalls", "sys_exit");
        for (const EventType* type : setup.catalog().event_types()) {
            if (!syscall_of(*type).empty()) (type->name().starts_with("sys_enter") ? starts : ends).push_back(type);
        }
        take_one_instance();
    }

    void see(const Record& record, const Lane& lane) override {
        const Role& role = role_of(record.type);
        std::optional<std::uint64_t> number = role.number.in(record.payload());
        if (!number && role.number.exists()) return;
        Call& call = calls_[task_key(pid_of(record, lane), record.lane, lane)];
        // In text a named event has no number. It goes with the raw ones of its call, or else by its name.
        if (!number) {
            const bool goes_on = call.entries != 0 &&
                                 (role.is_entry ? call.entries == Raw : call.name.empty() || call.name == role.name);
            number = goes_on ? call.number : kNoNumber - record.type;
        } else if (call.entries == Named && call.number < kNoNumber) {
            call.number = static_cast<std::int32_t>(*number);
        }
        if (role.is_entry) {
            enter(call, role, static_cast<std::int32_t>(*number), record, lane);
        } else if (call.entries != 0) {
            leave(call, role, static_cast<std::int32_t>(*number), record, lane);
        }
    }

    void finish(std::uint64_t end) override {
        for (auto& [key, call] : calls_) give_up(call, end);
    }

private:
    static constexpr std::int32_t kNoNumber = INT32_MIN / 2;

    enum Family : std::uint8_t { Raw = 1, Named = 2 };

    struct Role {
        NumberField number;
        bool is_entry = false;
        Family family = Raw;
        std::string_view name;
    };
    struct Call {
        /// The families that have had theirs. None if the task is in no call.
        unsigned entries = 0;
        unsigned exits = 0;
        std::int32_t number = 0;
        std::string_view name;
        /// By family.
        std::array<std::uint64_t, 3> entry_times{};
        KeptEvent entry;
        /// The first of two.
        KeptEvent exit;
    };

    const Role& role_of(std::uint16_t id) {
        if (const Role* known = roles_.find(id)) return *known;
        const EventType* type = setup_.catalog().find(id);
        const std::string_view name = syscall_of(*type);
        return roles_.add({name.empty() ? NumberField{type, "id"} : NumberField{type, "__syscall_nr", "nr"},
                           type->name().starts_with("sys_enter"), name.empty() ? Raw : Named,
                           setup_.names->of(name_owner_, ~std::uint64_t{id}, [&] { return name; })},
                          id);
    }

    std::string_view name_of(const Call& call) {
        if (!call.name.empty()) return call.name;
        return setup_.names->of(name_owner_, static_cast<std::uint32_t>(call.number), [&] {
            if (!numbers_.why_unnamed().empty() && !std::exchange(has_said_why_, true))
                setup_.notice(fmt::format("system calls show as numbers, since {}", numbers_.why_unnamed()));
            return numbers_.name(call.number);
        });
    }

    void enter(Call& call, const Role& role, std::int32_t number, const Record& record, const Lane& lane) {
        const bool is_second = call.entries != 0 && call.exits == 0 && (call.entries & role.family) == 0;
        if (!is_second || call.number != number) give_up(call, std::nullopt);
        FilterMatch both = match(record, lane);
        if (call.entries != 0) both.add(call.entry.match);
        if (call.entries == 0 || role.family == Named) {
            call.entry.keep(record, lane, both, setup_.needs.payloads);
            call.name = role.name;
        }
        call.entry.match = both;
        call.entries |= role.family;
        call.number = number;
        call.entry_times[role.family] = record.time;
    }

    void leave(Call& call, const Role& role, std::int32_t number, const Record& record, const Lane& lane) {
        // The return from a signal's handler sets the number to -1, which no named event has.
        if ((number != call.number && number != -1) || (call.exits & role.family) != 0)
            return give_up(call, std::nullopt);
        if (call.exits == 0 && call.entries == (Raw | Named) && number != -1 && !has_one_exit_.contains(number)) {
            call.exits = role.family;
            return keep(call.exit, record, lane);
        }
        FoundSpan span = span_to(SpanKind::Syscall, call.entry, record, lane);
        if (call.exits != 0) span.match.add(call.exit.match);
        if (call.exits == Raw) span.last = call.exit.event();
        if ((call.entries & role.family) != 0) span.set_times(call.entry_times[role.family], record.time);
        if (lane.has_samples()) span.comm = KeptEvent::sampled_comm(record, lane);
        call.entries = call.exits = 0;
        deliver(span, name_of(call));
    }

    void give_up(Call& call, std::optional<std::uint64_t> end) {
        if (std::exchange(call.entries, 0) == 0) return;
        if (call.exits == 0) return deliver(FoundSpan::from(SpanKind::Syscall, call.entry, end), name_of(call));
        // Only one kind of exit is recorded, so from now on no second is waited for.
        has_one_exit_.insert(call.number);
        FoundSpan span = FoundSpan::between(SpanKind::Syscall, call.entry, call.exit.event(), call.exit.match);
        span.set_times(call.entry_times[std::exchange(call.exits, 0)], call.exit.time());
        deliver(span, name_of(call));
    }

    SyscallNames numbers_;
    std::uint32_t name_owner_;
    bool has_said_why_ = false;
    Cache<Role> roles_;
    CachedMap<Call> calls_;
    std::set<std::int32_t> has_one_exit_;
};

}  // namespace

std::unique_ptr<SpanFinder> make_syscall_finder(const FinderSetup& setup) {
    return std::make_unique<SyscallFinder>(setup);
}

}  // namespace traceevt
