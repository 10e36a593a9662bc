#include "report/preamble.hpp"

#include <fmt/core.h>

#include "report/listings.hpp"

namespace traceevt {
namespace {

std::string trace_cmd_preamble(const ReportSetup& setup) {
    std::string text;
    for (const Capture* capture : setup.plan->captures) {
        const std::string prefix = file_prefix(*capture, setup.plan->captures);
        if (setup.options->debug && capture->version != 0)
            text += fmt::format("{}version = {}\n", prefix, capture->version);
        for (std::uint32_t cpu = 0; setup.options->debug && capture->has_subbuffers() && cpu < capture->cpu_count;
             ++cpu) {
            const auto has_data = [&](const CpuData& data) { return data.cpu == cpu && data.size != 0; };
            if (std::ranges::none_of(capture->instances[0].cpus, has_data))
                text += fmt::format("CPU {} is empty\n", cpu);
        }
        text += fmt::format("{}cpus={}\n", prefix, capture->cpu_count);
    }
    return text;
}

/// Whether the statistics were saved before or after the events were read, these two add up to those in the file.
std::string entry_counts(const Plan& plan) {
    std::uint64_t kept = 0;
    std::uint64_t overwritten = 0;
    bool known = false;
    for (const Plan::Group& group : plan.groups) {
        for (const auto& [cpu, text] : group.instance->statistics) {
            const auto number = [&, index = cpu](std::string_view key) {
                return group.instance->statistic(index, key).value_or(0);
            };
            kept += number("entries") + number("read events");
            overwritten += number("overrun");
            known = true;
        }
    }
    return fmt::format("# entries-in-buffer/entries-written: {}   #P:{}\n#\n",
                       known ? fmt::format("{}/{}", kept, kept + overwritten) : "?/?", plan.captures[0]->cpu_count);
}

std::string column_legend(std::size_t count) {
    std::vector<std::string_view> names{count == 4 ? "irqs-off" : "irqs-off/BH-disabled", "need-resched",
                                        "hardirq/softirq", "preempt-depth"};
    if (count == 7) {
        names.insert(names.begin() + 2, "need-resched-lazy");
        names.emplace_back("preempt-lazy-depth");
    }
    if (count > 4) names.emplace_back("migrate-disable");
    const std::string margin = "#" + std::string(30, ' ');
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string lead = i == 0 ? "  " : i == 1 ? " / " : std::string(i - 1, '|') + " / ";
        text += fmt::format("{}{}_{}=> {}\n", margin, lead, std::string(std::max<std::size_t>(count, 5) - i, '-'),
                            names[i]);
    }
    const std::string bars(count, '|');
    text += fmt::format("{}{} /     delay\n", margin, bars.substr(1));
    text += fmt::format("#           TASK-PID     CPU#  {:<5}  TIMESTAMP  FUNCTION\n", bars);
    return text + fmt::format("#              | |         |   {:<5}     {}|         |\n", bars, count == 7 ? " " : "");
}

}  // namespace

std::string preamble(const ReportSetup& setup) {
    if (!setup.options->kernel_layout) return trace_cmd_preamble(setup);
    if (setup.plan->groups[0].instance->text) return "";
    const std::string title = fmt::format("# tracer: {}\n#\n", setup.groups[0].tracer);
    if (!setup.has_kernel_graph) return title + entry_counts(*setup.plan) + column_legend(setup.files[0].flags.count());
    return title +
           "#     TIME        CPU  TASK/PID         DURATION                  FUNCTION CALLS\n"
           "#      |          |     |    |           |   |                     |   |   |   |\n";
}

}  // namespace traceevt
