// Counts how often each task was switched in.
#include <iostream>
#include <map>
#include <traceevt/traceevt.hpp>

int main(int argc, char** argv) try {
    const auto trace = traceevt::Trace::open(argc > 1 ? argv[1] : "trace.dat");
    const auto& sched_switch = trace.event_type("sched_switch");
    const auto next_comm = sched_switch.field<std::string_view>("next_comm");

    std::map<std::string, int> counts;
    for (const auto& event : trace.events({.types = {&sched_switch}})) {
        if (event.is(sched_switch)) ++counts[std::string{event[next_comm]}];
    }
    for (const auto& [task, count] : counts) std::cout << count << ' ' << task << '\n';
} catch (const traceevt::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
