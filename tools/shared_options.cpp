// The options that the Session keeps for all commands.
#include "base/limits.hpp"
#include "schema/common_fields.hpp"
#include "session.hpp"

namespace traceevt::tool {
namespace {

/// `0,2-3`. trace-cmd also takes colons for commas.
void add_cpus(std::string list, std::vector<std::uint32_t>& cpus) {
    std::ranges::replace(list, ':', ',');
    if (split(list, ',').empty()) throw Error("the list is empty; write it as 0,2-3");
    for (std::string_view range : split(list, ',')) {
        const bool is_range = contains(range.substr(1), "-");
        const std::uint32_t first = number_in(is_range ? take_until(range, '-') : range, 0U, limits::kCpus - 1);
        const std::uint32_t last = number_in(range, first, limits::kCpus - 1);
        for (std::uint32_t cpu = first; cpu <= last; ++cpu) cpus.push_back(cpu);
    }
}

/// `4096`, `4k` or `64 KiB`.
std::uint32_t size_in(const std::string& text) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789 "), text.size());
    const std::string unit = lower_case(trimmed(text.substr(digits)));
    const std::uint32_t scale = unit.starts_with('k') ? 1U << 10 : unit.starts_with('m') ? 1U << 20 : 1;
    if (!contains("  b k kb kib m mb mib ", ' ' + unit + ' '))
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
        list_option("--btf", "FILE",
                    "A copy of /sys/kernel/btf/vmlinux, for enum names and arguments; repeat it for modules", open.btf),
        text_option("--kallsyms", "FILE", "A copy of /proc/kallsyms, in place of the trace's own", open.kallsyms),
    };
    remember(options);
    options.push_back({"-i,--input", "FILE", "The input, as trace-cmd names it",
                       [this](const std::string& path) { add_file(path); }});
    options.push_back(
        number_option("--threads", "Threads to use; by default one for each core", threads_, 1U, limits::kThreads));
    options.push_back(flag("-q,--quiet", "No notices and no progress. Damage is still reported", quiet_));
    return options;
}

std::vector<Option> Session::filter_options() {
    const auto add = [this](const std::string& text) {
        FilterRequest& own = files_.empty() ? filter : files_.back().filter;
        (excludes_ ? own.drop : own.keep).push_back(text);
    };
    return {{"-F,--filter", "FILTER", "Keep these events: 'sched_switch', or 'sched_switch: next_pid == 1'", add},
            flag("-v", "The filters that follow drop what they match", excludes_)};
}

std::vector<Option> Session::selection_options() {
    const auto dropping = [this](unsigned bit) {
        return [this, bit](const std::string& /*none*/) { filter.dropped_flags |= static_cast<std::uint8_t>(bit); };
    };
    std::vector<Option> options{
        text_option("--from", "TIME", "Start here: 2084.2, +150ms after the start, or -2s before the end", from_),
        text_option("--to", "TIME", "End here", to_),
        {"--cpu", "LIST", "Only these CPUs, such as 0,2-3; for bare pages, their CPU",
         [this](const std::string& list) { add_cpus(list, cpus_); }},
        text_option("--instance", "NAME", "Only this instance; '' is the top one", instance_),
        {"--pid", "LIST", "Only events of these tasks, or that wake or switch to them",
         [this](const std::string& list) {
             if (split(list, ',').empty()) throw Error("the list is empty");
             for (const std::string_view pid : split(list, ',')) pids_.push_back(number_in(pid, 0, INT32_MAX));
         }},
        {"--comm", "LIST", "The same by name",
         [this](const std::string& list) {
             // A name can have a comma of its own.
             if (contains(list, ",") || trimmed(list) != list || list.empty()) task_names_.push_back(list);
             for (const std::string_view name : split(list, ',')) task_names_.emplace_back(name);
         }},
        {"-I", "", "Drop events in hard interrupts", dropping(common::kHardIrq)},
        {"-S", "", "Drop events in soft interrupts", dropping(common::kSoftIrq)},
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
        flag("--align-ts", "Count time from the first event", starts_at_zero),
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
