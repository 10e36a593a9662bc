// Prints the wakeups of a trace's last 100 ms, and where events were lost or damaged.
#include <iostream>
#include <traceevt/traceevt.hpp>

int main(int argc, char** argv) try {
    const auto trace = traceevt::Trace::open(argc > 1 ? argv[1] : "trace.dat");
    const traceevt::Selection selection{
        .filters = {"sched_wakeup: prio <= 120"},
        .from = trace.parse_time("-100ms"),
        .losses = true,
        .on_damage = [](const traceevt::Damage& damage) { std::cerr << damage.message() << '\n'; },
    };

    traceevt::Printer printer{trace.catalog()};
    for (const auto& event : trace.events(selection)) {
        std::cout << event.timestamp() << ' ';
        if (event.is_loss()) {
            std::cout << "events were lost\n";
        } else {
            std::cout << event.task_name().value_or("?") << ": " << printer.text(event) << '\n';
        }
    }
} catch (const traceevt::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
