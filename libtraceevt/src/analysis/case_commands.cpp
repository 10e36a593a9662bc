#include "analysis/case_commands.hpp"

#include <fmt/core.h>

#include "spans/kinds.hpp"

namespace traceevt {
namespace {

/// What makes `timeline` draw such spans.
std::string arguments_to_draw(SpanKind kind, const SpanQuery& query) {
    if (is_always_drawn(kind)) return "";
    if (kind != SpanKind::Between) return fmt::format(" --of {}", name(kind));
    std::string text = fmt::format(" --between {} {}", shell_quoted(query.between[0]), shell_quoted(query.between[1]));
    for (const std::string& key : query.keys) text += " --key " + shell_quoted(key);
    return text;
}

}  // namespace

std::string arguments_to_open(const Trace& trace, const Selection& selection) {
    return "-i " + shell_quoted(trace.name()) +
           (selection.instance ? " --instance " + shell_quoted(*selection.instance) : "");
}

void add_commands(Latencies& latencies, const SpanQuery& query, const std::string& opening) {
    if (latencies.unit == TimeUnit::Unknown) return;
    const auto time = [&](std::uint64_t value) { return time_text(value, latencies.unit); };
    for (Latencies::Case& worst : latencies.worst) {
        worst.command =
            fmt::format("traceevt report -t {} --from {} --to {}", opening, time(worst.start), time(worst.end));
        const std::uint64_t margin = (worst.end - worst.start) / 10 + 1;
        worst.timeline_command =
            fmt::format("traceevt timeline {} --from {} --to {}{}{} -o {}-{}.svg", opening,
                        time(worst.start - std::min(margin, worst.start)),
                        time(worst.end + std::min(margin, UINT64_MAX - worst.end)),
                        worst.pid > 0 ? fmt::format(" --pid {}", worst.pid) : "",
                        arguments_to_draw(latencies.kind, query), name(latencies.kind), time(worst.end));
    }
}

}  // namespace traceevt
