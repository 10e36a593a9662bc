// Counts switches to the idle task, and the rows of a second table, in one pass.
#include <algorithm>
#include <iostream>
#include <traceevt/traceevt.hpp>

int main(int argc, char** argv) try {
    const auto trace = traceevt::Trace::open(argc > 1 ? argv[1] : "trace.dat");
    traceevt::TableReader reader{trace, {{&trace.event_type("sched_switch")}, {&trace.event_type("sched_waking")}}};
    while (const auto batch = reader.next()) {
        if (batch->table == 0) {
            std::cout << std::ranges::count((*batch)["next_pid"].integers<std::int32_t>(), 0) << " to idle\n";
        } else {
            std::cout << batch->rows << " woken, first " << (*batch)["field_comm"].text(0) << '\n';
        }
    }
} catch (const traceevt::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
