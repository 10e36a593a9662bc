// The scheduler's events in one shape, whichever kernel wrote them.
#pragma once

#include "spans/event_sources.hpp"
#include "spans/found_span.hpp"
#include "values/field_text.hpp"
#include "values/number_field.hpp"

namespace traceevt {

/// The event types that the model reads. Null where a kernel has none.
struct SchedulerTypes {
    explicit SchedulerTypes(const Catalog& catalog);

    static bool has(const EventType* type);
    /// The switch comes first.
    [[nodiscard]] std::vector<const EventType*> list() const;

    const EventType* context_switch;
    const EventType* waking;
    const EventType* wakeup;
    const EventType* wakeup_new;
    const EventType* migrate;
};

struct SchedulerEvent {
    enum class Kind : std::uint8_t { Switch, Waking, Wakeup, NewTask, Migration };
    struct Task {
        /// 0 for an idle task, and for a number that no task can have.
        std::int32_t pid = 0;
        std::optional<std::int32_t> priority;
        Comm name;
    };

    Kind kind = Kind::Switch;
    const Record* record = nullptr;
    const Lane* lane = nullptr;
    FilterMatch match;
    /// The one that is switched to, woken or moved.
    Task task;
    /// Where that is put, and where it was before a move.
    std::optional<std::uint32_t> cpu;
    std::optional<std::uint32_t> old_cpu;
    /// The one that leaves the CPU, and what becomes of it.
    Task previous;
    TaskState previous_state = TaskState::Unknown;

    [[nodiscard]] std::uint64_t time() const { return record->time; }
};

/// Reads those of one capture, each type from one instance. For one thread.
class SchedulerEvents {
public:
    /// `picker` must outlive it.
    SchedulerEvents(const Plan& plan, std::size_t file, SpanPicker& picker);
    SchedulerEvents(const SchedulerEvents&) = delete;
    SchedulerEvents& operator=(const SchedulerEvents&) = delete;

    [[nodiscard]] const SchedulerTypes& types() const { return types_; }
    [[nodiscard]] const EventSources& sources() const { return sources_; }

    /// Null for any other record, and for a wake-up that failed. It is valid until the next call.
    const SchedulerEvent* read(const Record& record, const Lane& lane);

private:
    struct TaskFields {
        TaskFields(const EventType* type, const std::string& prefix);
        /// In place, since a copy would have to wait for each of the narrow stores.
        void read(Bytes payload, SchedulerEvent::Task& task) const;

        NumberField pid;
        NumberField priority;
        const Field* name;
        /// Where the name ends, if it is the kernel's usual array. Otherwise no payload is as long.
        std::size_t usual_name_end = SIZE_MAX;
    };
    struct Fields {
        Fields(SchedulerEvent::Kind own_kind, const EventType* type, const EventSources& sources);

        SchedulerEvent::Kind kind;
        std::uint32_t id;
        const Instance* source;
        TaskFields task;
        NumberField cpu;
        NumberField old_cpu;
        NumberField success;
    };

    TaskState state_in(Bytes payload);

    SchedulerTypes types_;
    EventSources sources_;
    SpanPicker* picker_;
    std::array<Fields, 5> fields_;
    TaskFields previous_;
    NumberField state_;
    Environment environment_;
    std::optional<FieldText> state_text_;
    Cache<TaskState> states_;
    SchedulerEvent event_;
};

}  // namespace traceevt
