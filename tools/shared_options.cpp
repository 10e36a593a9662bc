// The options that the Session keeps for all commands.
#include <traceevt/limits.hpp>

#include "session.hpp"

namespace traceevt::tool {
namespace {

/// `0,2-3`. trace-cmd also takes colons for commas.
void add_cpus(std::string list, std::vector<std::uint32_t>& cpus) {
    std::ranges::replace(list, ':', ',');
    if (split(list, ',').empty()) throw Error("the list is empty; write it as 0,2-3");
    for (const std::string& range : split(list, ',')) {
        const std::size_t dash = range.find('-', 1);
        const std::uint32_t first = number_in(range.substr(0, dash), 0U, limits::kCpus - 1);
        const std::uint32_t last =
            dash == std::string::npos ? first : number_in(range.substr(dash + 1), first, limits::kCpus - 1);
        for (std::uint32_t cpu = first; cpu <= last; ++cpu) cpus.push_back(cpu);
    }
}

/// `4096`, `4k` or `64 KiB`.
std::uint32_t size_in(const std::string& text) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789 "), text.size());
    const std::string unit = boost::to_lower_copy(trimmed(text.substr(digits)));
    const std::uint32_t scale = unit.starts_with('k') ? 1U << 10 : unit.starts_with('m') ? 1U << 20 : 1;
    if (!unit.empty() && std::ranges::count(split("b k kb kib m mb mib", ' '), unit) == 0)
        throw Error("'" + text + "' is not a size, such as 4096 or 64K");
    return scale * number_in<std::uint32_t>(text.substr(0, digits), 1, limits::kSubBufferSize / scale);
}

}  // namespace

void Session::remember(std::vector<Option>& options) {
    for (Option& option : options) {
        option.take = [this, inner = option](const std::string& value) {
            inner.take(value);
            reopening_options_ += ' ' + inner.names + (inner.value.empty() ? "" : ' ' + shell_quoted(value));
        };
    }
}

std::vector<Option> Session::input_options() {
    OpenOptions& open = open_options;
    std::vector<Option> options{
        text_option("--formats", "FOLDER", "Event formats for bare pages: a tracefs folder, live or copied",
                    open.formats),
        {"--page-size", "SIZE", "The size of bare pages, such as 4096 or 64K",
         [&](const std::string& text) { open.page_size = size_in(text); }},
        {"--long-size", "4|8", "The word size of the kernel that wrote bare pages",
         [&](const std::string& text) {
             if (text != "4" && text != "8") throw Error("a kernel's long has 4 or 8 bytes");
             open.long_size = text == "4" ? 4 : 8;
         }},
        {"--big-endian", "", "Bare pages are big-endian",
         [&](const std::string& /*none*/) { open.byte_order = ByteOrder::Big; }},
        list_option(
            "--btf", "FILE",
            "A copy of /sys/kernel/btf/vmlinux, for enum names and arguments; repeat it for modules, or give a folder",
            open.btf),
        text_option("--kallsyms", "FILE", "A copy of /proc/kallsyms, in place of the trace's own", open.kallsyms),
        text_option("--symfs", "FOLDER", "For perf.data: a copy of the recorded machine's files", open.symfs),
        text_option("--buildid-dir", "FOLDER", "perf's build-id cache, in place of ~/.debug", open.buildid_dir),
        text_option("--itrace", "WHAT", "Decode Intel PT: i1000i or i10us for instructions, b for branches, or qi",
                    open.itrace),
    };
    remember(options);
    options.push_back({"-i,--input", "FILE", "The input, as trace-cmd names it",
                       [this](const std::string& path) { add_file(path); }});
    options.push_back(
        {"--threads", "N", "Threads to use; by default one for each core", [this](const std::string& text) {
             selection_.threads = open_options.threads = number_in(text, 1U, limits::kThreads);
         }});
    options.push_back(flag("-q,--quiet", "No notices and no progress. Damage is still reported", quiet_));
    return options;
}

std::vector<Option> Session::filter_options() {
    const auto add = [this](const std::string& text) {
        if (files_.empty()) return (excludes_ ? selection_.excluded : selection_.filters).push_back(text);
        FileFilters& own = files_.back().filters;
        (excludes_ ? own.excluded : own.filters).push_back(text);
    };
    return {{"-F,--filter", "FILTER", "Keep these events: 'sched_switch', or 'sched_switch: next_pid == 1'", add},
            flag("-v", "The filters that follow drop what they match", excludes_)};
}

std::vector<Option> Session::selection_options() {
    std::vector<Option> options{
        text_option("--from", "TIME", "Start here: 2084.2, +150ms after the start, or -2s before the end", from_),
        text_option("--to", "TIME", "End here", to_),
        text_option("--for", "LENGTH", "The window's length, such as 2ms: after --from, before --to, or from the start",
                    length_),
        {"--cpu", "LIST", "Only these CPUs, such as 0,2-3; for bare pages, their CPU",
         [this](const std::string& list) { add_cpus(list, selection_.cpus); }},
        text_option("--instance", "NAME", "Only this instance; '' is the top one", selection_.instance),
        {"--pid", "LIST", "Only events of these tasks, or that wake, move or switch to them",
         [this](const std::string& list) {
             if (split(list, ',').empty()) throw Error("the list is empty");
             for (const std::string& pid : split(list, ',')) selection_.pids.push_back(number_in(pid, 0, INT32_MAX));
         }},
        {"--comm", "LIST", "The same by name",
         [this](const std::string& list) {
             // A name can have a comma of its own.
             const std::vector<std::string> names = split(list, ',');
             if (names != std::vector{list}) selection_.task_names.push_back(list);
             std::ranges::copy(names, std::back_inserter(selection_.task_names));
         }},
        flag("-I", "Drop events in hard interrupts", selection_.without_hard_interrupts),
        flag("-S", "Drop events in soft interrupts", selection_.without_soft_interrupts),
    };
    const std::vector<Option> filters = filter_options();
    options.insert(options.begin(), filters.begin(), filters.end());
    return options;
}

std::vector<Option> Session::clock_options() {
    std::vector<Option> options{
        {"--ts-offset", "N", "Add this to every time, in the clock's units",
         [this](const std::string& text) {
             (files_.empty() ? open_options.time_offset : files_.back().time_offset) =
                 number_in<std::int64_t>(text, INT64_MIN, INT64_MAX);
         }},
        {"--ts2secs", "HZ", "Turn a clock that counts ticks into seconds",
         [this](const std::string& text) {
             (files_.empty() ? open_options.ticks_per_second : files_.back().ticks_per_second) =
                 number_in<std::uint64_t>(text, 1, UINT64_MAX);
         }},
        flag("--nodate", "Leave out the recorded offset to the wall clock", open_options.without_date),
        flag("--raw-ts", "Leave out all corrections of time", open_options.raw_times),
        flag("--align-ts", "Count time from the first event", open_options.starts_at_zero),
    };
    remember(options);
    return options;
}

std::vector<Option> Session::usual_options() {
    Command all{.options = selection_options()};
    all.add(clock_options());
    all.add(input_options());
    return all.options;
}

}  // namespace traceevt::tool
