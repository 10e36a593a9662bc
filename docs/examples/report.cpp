// Prints what `traceevt report -t` prints, as fast.
#include <iostream>
#include <traceevt/traceevt.hpp>

int main(int argc, char** argv) try {
    traceevt::report(traceevt::Trace::open(argc > 1 ? argv[1] : "trace.dat"), {}, {.nanoseconds = true}, std::cout);
} catch (const traceevt::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
