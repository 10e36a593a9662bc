// Prints each soft interrupt that took more than a millisecond, and how long a task waited for CPUs in all.
#include <iostream>
#include <traceevt/traceevt.hpp>

int main(int argc, char** argv) try {
    const auto trace = traceevt::Trace::open(argc > 1 ? argv[1] : "trace.dat");
    for (const traceevt::Span& span : trace.spans({.kind = traceevt::SpanKind::SoftIrq, .over = 1'000'000}))
        std::cout << span.name << " took " << span.duration << " ns\n";

    std::uint64_t waited = 0;
    for (const traceevt::Span& wait : trace.spans(traceevt::SpanKind::Wakeup, {.task_names = {"rcu_preempt"}}))
        waited += wait.duration;
    std::cout << "rcu_preempt waited " << waited << " ns\n";
} catch (const traceevt::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
