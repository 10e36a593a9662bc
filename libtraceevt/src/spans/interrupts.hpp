#pragma once

#include "spans/finder.hpp"
#include "values/field_text.hpp"
#include "values/number_field.hpp"

namespace traceevt {

/// Handlers from entry to exit. For an overview it gives the stretches in which each really has its CPU instead: a
/// hard interrupt can break into another, and with PREEMPT_RT a soft one is switched out with its task.
class InterruptFinder final : public SpanFinder {
public:
    struct HandlerRun {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        bool is_hard = false;
        std::string_view name;
    };

    InterruptFinder(const FinderSetup& setup, bool hard, bool soft);

    void see(const Record& record, const Lane& lane) override;
    void see_loss(const Lane& lane) override;
    void finish(std::uint64_t end) override;

    /// Whether `see` takes such a record.
    [[nodiscard]] bool reads(const Record& record, const Lane& lane) const {
        return record.type < roles_.size() && roles_[record.type].source == lane.instance;
    }
    /// The one that goes on, as if it ended at `now`.
    std::optional<HandlerRun> open_run(std::uint32_t cpu, std::uint64_t now);

private:
    /// An entry's type and its exit's.
    struct Handlers {
        const EventType* entry = nullptr;
        const EventType* exit = nullptr;
        bool is_hard = true;
        /// What the two have in common, where one type serves several handlers.
        NumberField entry_number;
        NumberField exit_number;
        std::optional<FieldTexts> name;
        std::uint32_t name_owner = 0;
        /// Nothing until it matters.
        std::optional<bool> has_exits;
    };
    struct Role {
        /// Null for the switch.
        Handlers* handlers = nullptr;
        bool is_entry = false;
        const Instance* source = nullptr;
    };
    struct Open {
        Handlers* handlers = nullptr;
        std::uint64_t number = 0;
        std::string_view name;
        /// Its exit may be among lost events.
        bool is_stale = false;
        KeptEvent entry;
    };
    struct Cpu {
        /// The first `count` are open, the latest last. The others keep their memory.
        std::vector<Open> open;
        std::size_t count = 0;
        std::int32_t running = 0;
        /// When the handler that has the CPU got it.
        std::uint64_t since = 0;
    };

    void add_handlers(const EventType* entry, const EventType* exit, bool is_hard, std::string_view number,
                      const std::string& name);
    Cpu& cpu_of(const Lane& lane);
    std::string_view name_of(Handlers& handlers, const Record& record, const Lane& lane, std::uint64_t number);
    void enter(Cpu& cpu, Handlers& handlers, const Record& record, const Lane& lane);
    void leave(Cpu& cpu, Handlers& handlers, const Record& record, const Lane& lane);
    static void remove(Cpu& cpu, std::size_t index);
    void give_up(Cpu& cpu, std::size_t index);
    template <class Test>
    void give_up_if(Cpu& cpu, const Test& test);
    const Open* active(Cpu& cpu);
    void end_stretch(Cpu& cpu, std::uint64_t time);

    std::deque<Handlers> handlers_;
    /// By id.
    std::vector<Role> roles_;
    NumberField next_pid_;
    /// By CPU, after one for records that do not tell theirs.
    std::vector<Cpu> cpus_;
};

}  // namespace traceevt
