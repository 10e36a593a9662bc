#include "spans/interrupts.hpp"

#include "stream/survey.hpp"

namespace traceevt {
namespace {

SpanKind kind_of_handler(bool is_hard) {
    return is_hard ? SpanKind::Irq : SpanKind::SoftIrq;
}

}  // namespace

InterruptFinder::InterruptFinder(const FinderSetup& setup, bool hard, bool soft) : SpanFinder(setup) {
    const Catalog& catalog = setup.catalog();
    if (soft)
        add_handlers(catalog.find("irq", "softirq_entry"), catalog.find("irq", "softirq_exit"), false, "vec", "vec");
    if (hard) {
        add_handlers(catalog.find("irq", "irq_handler_entry"), catalog.find("irq", "irq_handler_exit"), true, "irq",
                     "name");
        // Timers and calls between CPUs have no `irq` number on some architectures, and events of their own.
        for (const EventType* type : catalog.event_types()) {
            const bool is_own =
                type->system() == "irq_vectors" || type->system() == "ipi" ||
                (type->system() == "powerpc" && (type->name() == "irq_entry" || type->name().starts_with("timer_") ||
                                                 type->name().starts_with("doorbell_")));
            if (!is_own || !type->name().ends_with("_entry")) continue;
            const std::string exit = type->name().substr(0, type->name().rfind('_')) + "_exit";
            add_handlers(type, catalog.find(type->system(), exit), true, "reason", "reason");
        }
    }
    if (setup.needs.overview) others = types_named("sched", "sched_switch");
    take_one_instance();
    const auto add_role = [&](const EventType* type, Handlers* handlers, bool is_entry) {
        roles_.resize(std::max<std::size_t>(roles_.size(), type->id() + 1U));
        roles_[type->id()] = {handlers, is_entry, sources->of(type)};
    };
    for (Handlers& handlers : handlers_) {
        add_role(handlers.entry, &handlers, true);
        add_role(handlers.exit, &handlers, false);
    }
    if (others.empty()) return;
    add_role(others[0], nullptr, false);
    next_pid_ = {others[0], "next_pid"};
}

void InterruptFinder::add_handlers(const EventType* entry, const EventType* exit, bool is_hard, std::string_view number,
                                   const std::string& name) {
    if (entry == nullptr || exit == nullptr) return;
    Handlers& added = handlers_.emplace_back(Handlers{entry, exit, is_hard, {entry, number}, {exit, number}});
    added.name.emplace(*setup_.plan, *setup_.environments, name);
    added.name_owner = setup_.names->new_owner();
    starts.push_back(entry);
    ends.push_back(exit);
}

InterruptFinder::Cpu& InterruptFinder::cpu_of(const Lane& lane) {
    const std::size_t index = lane.cpu ? *lane.cpu + 1 : 0;
    if (index >= cpus_.size()) cpus_.resize(index + 1);
    return cpus_[index];
}

std::string_view InterruptFinder::name_of(Handlers& handlers, const Record& record, const Lane& lane,
                                          std::uint64_t number) {
    FieldText* field = handlers.name->of(lane.boot, record.type);
    // Devices that share a line have one number.
    const std::uint64_t key = field != nullptr && handlers.is_hard ? field->key_of(record.payload()) : number;
    return setup_.names->of(handlers.name_owner, key, [&] {
        const std::string& event = handlers.entry->name();
        return field != nullptr ? field->text_of(record.payload()) : event.substr(0, event.rfind('_'));
    });
}

void InterruptFinder::remove(Cpu& cpu, std::size_t index) {
    for (--cpu.count; index < cpu.count; ++index) std::swap(cpu.open[index], cpu.open[index + 1]);
}

void InterruptFinder::give_up(Cpu& cpu, std::size_t index) {
    const Open& open = cpu.open[index];
    if (!setup_.needs.overview)
        deliver(FoundSpan::from(kind_of_handler(open.handlers->is_hard), open.entry), open.name);
    remove(cpu, index);
}

template <class Test>
void InterruptFinder::give_up_if(Cpu& cpu, const Test& test) {
    for (std::size_t i = cpu.count; i-- > 0;) {
        if (test(cpu.open[i])) give_up(cpu, i);
    }
}

/// The handler that has the CPU.
const InterruptFinder::Open* InterruptFinder::active(Cpu& cpu) {
    for (std::size_t i = cpu.count; i-- > 0;) {
        const Open& open = cpu.open[i];
        if (open.is_stale || open.entry.pid() != cpu.running) continue;
        std::optional<bool>& has_exits = open.handlers->has_exits;
        if (!has_exits) has_exits = has_records(*setup_.plan, open.handlers->exit);
        if (*has_exits) return &open;
    }
    return nullptr;
}

void InterruptFinder::end_stretch(Cpu& cpu, std::uint64_t time) {
    if (!setup_.needs.overview) return;
    const std::uint64_t start = std::exchange(cpu.since, time);
    const Open* open = active(cpu);
    if (open == nullptr || time <= start) return;
    FoundSpan span = FoundSpan::from(kind_of_handler(open->handlers->is_hard), open->entry, time);
    span.outcome = FoundSpan::Outcome::Whole;
    span.reach = FoundSpan::Reach::None;
    span.set_times(start, time);
    deliver(span, open->name);
}

std::optional<InterruptFinder::HandlerRun> InterruptFinder::open_run(std::uint32_t cpu, std::uint64_t now) {
    const Open* open = cpu + 1 < cpus_.size() ? active(cpus_[cpu + 1]) : nullptr;
    if (open == nullptr) return std::nullopt;
    return HandlerRun{cpus_[cpu + 1].since, now, open->handlers->is_hard, open->name};
}

void InterruptFinder::enter(Cpu& cpu, Handlers& handlers, const Record& record, const Lane& lane) {
    constexpr std::size_t kMostOpen = 16;
    const std::uint64_t number = handlers.entry_number.in(record.payload()).value_or(0);
    const std::int32_t pid = pid_of(record, lane);
    // No handler breaks into itself, and no soft one into another.
    give_up_if(cpu, [&](const Open& open) {
        return open.handlers == &handlers && (handlers.is_hard ? open.number == number : open.entry.pid() == pid);
    });
    if (cpu.count == kMostOpen) give_up(cpu, 0);
    end_stretch(cpu, record.time);
    cpu.running = pid;
    if (cpu.count == cpu.open.size()) cpu.open.emplace_back();
    Open& open = cpu.open[cpu.count++];
    open.handlers = &handlers;
    open.number = number;
    open.name = name_of(handlers, record, lane, number);
    open.is_stale = false;
    keep(open.entry, record, lane);
}

void InterruptFinder::leave(Cpu& cpu, Handlers& handlers, const Record& record, const Lane& lane) {
    handlers.has_exits = true;
    const std::uint64_t number = handlers.exit_number.in(record.payload()).value_or(0);
    const std::int32_t pid = pid_of(record, lane);
    const auto is_own = [&](const Open& open) {
        return open.handlers == &handlers && open.number == number && open.entry.pid() == pid;
    };
    std::size_t index = cpu.count;
    while (index > 0 && !is_own(cpu.open[index - 1])) --index;
    if (index-- == 0) return;
    // What broke into it must have ended before it does.
    for (std::size_t inner = cpu.count; --inner > index;) {
        if (cpu.open[inner].entry.pid() == pid) give_up(cpu, inner);
    }
    end_stretch(cpu, record.time);
    if (!setup_.needs.overview) {
        FoundSpan span = span_to(kind_of_handler(handlers.is_hard), cpu.open[index].entry, record, lane);
        span.reach = FoundSpan::Reach::OwnCpus;
        deliver(span, cpu.open[index].name);
    }
    remove(cpu, index);
}

void InterruptFinder::see(const Record& record, const Lane& lane) {
    const Role& role = roles_[record.type];
    Cpu& cpu = cpu_of(lane);
    if (role.is_entry) return enter(cpu, *role.handlers, record, lane);
    if (role.handlers != nullptr) return leave(cpu, *role.handlers, record, lane);
    if (cpu.count == 0) return;
    give_up_if(cpu, [](const Open& open) { return open.handlers->is_hard; });
    end_stretch(cpu, record.time);
    cpu.running = static_cast<std::int32_t>(next_pid_.in(record.payload()).value_or(0));
}

void InterruptFinder::see_loss(const Lane& lane) {
    if (!sources->instances().contains(lane.instance)) return;
    for (Open& open : cpu_of(lane).open) open.is_stale = true;
}

void InterruptFinder::finish(std::uint64_t end) {
    for (Cpu& cpu : cpus_) {
        end_stretch(cpu, end);
        give_up_if(cpu, [](const Open& /*open*/) { return true; });
    }
}

}  // namespace traceevt
