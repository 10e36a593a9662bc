#include "spans/scheduler_events.hpp"

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace traceevt {
namespace {

constexpr std::array<std::string_view, 5> kSchedulerEvents{"sched_switch", "sched_waking", "sched_wakeup",
                                                           "sched_wakeup_new", "sched_migrate_task"};

std::optional<std::uint32_t> cpu_in(const NumberField& field, Bytes payload) {
    const std::uint64_t cpu = field.in(payload).value_or(UINT64_MAX);
    return cpu < limits::kCpus ? std::optional{static_cast<std::uint32_t>(cpu)} : std::nullopt;
}

/// The bits have moved between releases, and the letters have not. The lowest six bits are the same in all.
TaskState state_from(std::string_view letters, std::uint64_t bits) {
    constexpr std::uint64_t kUninterruptible = 0x2;
    constexpr std::uint64_t kDeadOrZombie = 0x30;
    const bool has_letters = !letters.empty() && is_letter(letters[0]);
    if (has_letters ? letters[0] == 'R' : (bits & 0xffU) == 0) return TaskState::Preempted;
    if ((bits & kDeadOrZombie) != 0 || (has_letters && letters[0] == 'x')) return TaskState::Exited;
    // Up to Linux 4.13, an idle kernel thread is `D|N`.
    return (bits & kUninterruptible) != 0 && !letters.contains('N') ? TaskState::Blocked : TaskState::Sleeping;
}

}  // namespace

SchedulerTypes::SchedulerTypes(const Catalog& catalog)
    : context_switch(catalog.find("sched", kSchedulerEvents[0])),
      waking(catalog.find("sched", kSchedulerEvents[1])),
      wakeup(catalog.find("sched", kSchedulerEvents[2])),
      wakeup_new(catalog.find("sched", kSchedulerEvents[3])),
      migrate(catalog.find("sched", kSchedulerEvents[4])) {}

bool SchedulerTypes::has(const EventType* type) {
    return type != nullptr && type->system() == "sched" && std::ranges::count(kSchedulerEvents, type->name()) != 0;
}

std::vector<const EventType*> SchedulerTypes::list() const {
    std::vector<const EventType*> types{context_switch, waking, wakeup, wakeup_new, migrate};
    std::erase(types, nullptr);
    return types;
}

SchedulerEvents::TaskFields::TaskFields(const EventType* type, const std::string& prefix)
    : pid(type, prefix + "pid"),
      priority(type, prefix + "prio"),
      name(type == nullptr ? nullptr : type->find_field(prefix + "comm")) {
    if (name != nullptr && name->storage == Field::Storage::Inline && name->size == sizeof(Comm))
        usual_name_end = name->offset + name->size;
}

[[gnu::always_inline]] inline void SchedulerEvents::TaskFields::read(Bytes payload, SchedulerEvent::Task& task) const {
    const std::uint64_t number = pid.in(payload).value_or(0);
    task.pid = number < limits::kPids ? static_cast<std::int32_t>(number) : 0;
    task.priority.reset();
    if (const std::optional<std::uint64_t> value = priority.in(payload))
        task.priority = static_cast<std::int32_t>(*value);
    if (payload.size() >= usual_name_end) {
        task.name = Comm{as_text(payload.subspan(name->offset, sizeof(Comm)))};
    } else {
        task.name = Comm{as_text(name == nullptr ? Bytes{} : name->bytes(payload).value_or(Bytes{}))};
    }
}

SchedulerEvents::Fields::Fields(SchedulerEvent::Kind own_kind, const EventType* type, const EventSources& sources)
    : kind(own_kind),
      id(type == nullptr ? UINT32_MAX : type->id()),
      source(sources.of(type)),
      task(type, kind == SchedulerEvent::Kind::Switch ? "next_" : ""),
      cpu(type, "target_cpu", "dest_cpu"),
      old_cpu(type, "orig_cpu"),
      success(type, "success") {}

SchedulerEvents::SchedulerEvents(const Plan& plan, std::size_t file, SpanPicker& picker)
    : types_(plan.captures[file]->catalog),
      sources_(plan, file, types_.list()),
      picker_(&picker),
      fields_{{{SchedulerEvent::Kind::Switch, types_.context_switch, sources_},
               {SchedulerEvent::Kind::Waking, types_.waking, sources_},
               {SchedulerEvent::Kind::Wakeup, types_.wakeup, sources_},
               {SchedulerEvent::Kind::NewTask, types_.wakeup_new, sources_},
               {SchedulerEvent::Kind::Migration, types_.migrate, sources_}}},
      previous_(types_.context_switch, "prev_"),
      state_(types_.context_switch, "prev_state"),
      environment_(plan.captures[file]->catalog, Dialect::Kernel) {
    if (state_.exists()) state_text_.emplace(environment_, *types_.context_switch, "prev_state");
}

TaskState SchedulerEvents::state_in(Bytes payload) {
    const std::optional<std::uint64_t> bits = state_.in(payload);
    if (!bits) return TaskState::Unknown;
    const TaskState* known = states_.find(*bits);
    return known != nullptr ? *known : states_.add(state_from(state_text_->text_of(payload), *bits), *bits);
}

const SchedulerEvent* SchedulerEvents::read(const Record& record, const Lane& lane) {
    const auto fields = std::ranges::find(fields_, record.type, &Fields::id);
    if (fields == fields_.end() || fields->source != lane.instance) return nullptr;
    const Bytes payload = record.payload();
    event_.kind = fields->kind;
    event_.record = &record;
    event_.lane = &lane;
    event_.match = picker_->match(record, lane);
    fields->task.read(payload, event_.task);
    if (fields->kind == SchedulerEvent::Kind::Switch) {
        previous_.read(payload, event_.previous);
        event_.previous_state = state_in(payload);
        return &event_;
    }
    event_.cpu = cpu_in(fields->cpu, payload);
    event_.old_cpu = cpu_in(fields->old_cpu, payload);
    // Idle tasks are never woken.
    return event_.task.pid == 0 || fields->success.in(payload) == 0U ? nullptr : &event_;
}

}  // namespace traceevt
