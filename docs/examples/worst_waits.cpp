// Shows the three longest waits for a CPU, and counts events on all cores.
#include <atomic>
#include <iostream>
#include <traceevt/traceevt.hpp>

int main(int argc, char** argv) try {
    const auto trace = traceevt::Trace::open(argc > 1 ? argv[1] : "trace.dat");
    for (const auto& wait : traceevt::latency(trace, {}, {.top = 3}).worst)
        std::cout << wait.name.value_or("?") << " waited " << wait.end - wait.start << " ns\n";

    std::atomic<std::size_t> count = 0;
    trace.for_each_batch({}, [&](const traceevt::Batch& batch) { count += batch.events.size(); });
    std::cout << count << " events\n";
} catch (const traceevt::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
