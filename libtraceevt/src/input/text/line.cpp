#include "input/text/line.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/time_text.hpp"
#include "input/text/scanner.hpp"

namespace traceevt::text {
namespace {

using LineKind = Line::Kind;

/// A task's name with an instance's before it ends within this many characters.
constexpr std::size_t kLongestHead = 320;

/// `[   20.320007]`, `[Mon Jan  6 12:00:00 2025]` or `[  T123]`.
bool take_console_stamp(Scanner& in) {
    const std::string_view rest = in.rest().substr(0, 40);
    const std::size_t end = rest.starts_with('[') ? rest.find(']') : std::string_view::npos;
    if (end == std::string_view::npos) return false;
    const std::string_view inner = trimmed(rest.substr(1, end - 1));
    const bool is_caller = inner.size() > 1 && (inner[0] == 'T' || inner[0] == 'C') && is_digit(inner[1]);
    if (inner.empty() || !is_digit(inner.back()) || (!is_caller && inner.find_first_of(".:") == std::string_view::npos))
        return false;
    in.skip(end + 1);
    return true;
}

/// Without a mail's quoting and a console's stamps.
std::string_view without_margin(std::string_view text) {
    for (Scanner in{text};; text = in.rest()) {
        in.blanks();
        const char first = in.next();
        if (first == '>') {
            in.skip(1);
        } else if (const std::string_view rest = in.rest();
                   first == '<' && rest.size() > 3 && is_digit(rest[1]) && rest[2] == '>' && rest[3] != '-') {
            in.skip(3);
        } else if (first != '[' || !take_console_stamp(in)) {
            return text;
        }
        in.take(' ');
    }
}

[[gnu::always_inline]] inline bool take_cpu(Scanner& in, Line& line) {
    std::uint64_t cpu = 0;
    if (in.decimal(cpu) == 0 || cpu >= limits::kCpus) return false;
    line.cpu = static_cast<std::uint32_t>(cpu);
    return true;
}

[[gnu::always_inline]] inline bool take_pid(Scanner& in, std::int32_t& pid) {
    std::uint64_t number = 0;
    if (in.decimal(number) == 0 || number > INT32_MAX) return false;
    pid = static_cast<std::int32_t>(number);
    return true;
}

/// `18.333815`, `79609us+` or a count of ticks.
[[gnu::always_inline]] inline bool take_time(Scanner& in, Line& line) {
    constexpr std::uint64_t kLastSecond = UINT64_MAX / kSecond - 1;
    std::uint64_t whole = 0;
    if (in.decimal(whole) == 0) return false;
    if (in.take('.')) {
        const std::size_t decimals = in.decimal(line.time);
        if (decimals == 0 || decimals > 9 || whole > kLastSecond) return false;
        line.time = whole * kSecond + line.time * last_digit_of(decimals);
        line.decimals = static_cast<std::uint8_t>(decimals);
        line.clock = Clock::Seconds;
    } else if (in.take("us")) {
        if (whole > UINT64_MAX / kMicrosecond) return false;
        // A mark of how long it is until the next event.
        if (in.next() != ':' && !in.is_done()) in.skip(1);
        line.time = whole * kMicrosecond;
        line.decimals = 6;
        line.clock = Clock::SinceStart;
    } else {
        line.time = whole;
        line.decimals = 0;
        line.clock = Clock::Ticks;
    }
    return true;
}

/// Right after the CPU.
bool take_flags_and_time(Scanner& in, Line& line) {
    constexpr std::size_t kTickDigits = 12;
    constexpr std::size_t kMostFlags = 9;
    line.flags = {};
    if (line.layout == Layout::Ftrace) in.blanks();
    if (!is_digit(in.next())) {
        Scanner after = in;
        line.flags = after.word();
        // trace-cmd leaves no space before a long count of ticks.
        if (line.flags.ends_with(':') && line.flags.size() > kTickDigits + 1)
            line.flags = line.flags.substr(0, line.flags.starts_with('-') ? line.flags.size() - kTickDigits - 1 : 5);
        if (line.flags.size() < 3 || line.flags.size() > kMostFlags) return false;
        in.skip(line.flags.size());
        in.blanks();
    }
    line.rest = in.rest();
    return take_time(in, line) && in.take(':');
}

/// From the pid to the colon after the time.
bool take_ftrace_columns(Scanner& in, Line& line) {
    if (!take_pid(in, line.pid) || in.blanks() == 0) return false;
    if (in.take('(')) {
        const std::size_t end = in.rest().substr(0, 10).find(')');
        if (end == std::string_view::npos) return false;
        in.skip(end + 1);
        in.blanks();
    }
    line.layout = in.take('[') ? Layout::Ftrace : Layout::Latency;
    line.cpu = Line::kNoCpu;
    if (line.layout == Layout::Ftrace && in.take("???]")) return take_flags_and_time(in, line);
    return take_cpu(in, line) && (line.layout == Layout::Latency || in.take(']')) && take_flags_and_time(in, line);
}

/// A name that stands for one which was not known, such as `<...>` or Android's `<7952>`, becomes empty.
bool set_task(std::string_view name, Line& line) {
    const bool stands_in =
        name.starts_with('<') && name.ends_with('>') && name.find_first_not_of(".0123456789", 1) == name.size() - 1;
    line.task = stands_in || line.pid == 0 ? std::string_view{} : name;
    return name.size() <= name_room(Layout::Ftrace);
}

/// trace-cmd pads a task's name to its column, so a colon before that column ends an instance's name.
bool set_instance_and_task(std::string_view head, Line& line) {
    const std::size_t room = name_room(line.layout);
    if (head.size() > room + 2 && head.substr(head.size() - room - 2).starts_with(": ")) {
        line.instance = trimmed(head.substr(0, head.size() - room - 2));
        head.remove_prefix(head.size() - room);
        if (line.instance.contains(' ')) return false;
    }
    Scanner name{head};
    name.blanks();
    return set_task(name.rest(), line);
}

/// A name can hold dashes and digits, so each dash is tried.
bool read_ftrace_head(std::string_view text, Line& line) {
    const std::string_view start = text.substr(0, kLongestHead);
    for (std::size_t dash = start.find('-'); dash != std::string_view::npos; dash = start.find('-', dash + 1)) {
        Scanner in{text.substr(dash + 1)};
        // perf gives a task that has exited the pid -1.
        if (text.substr(dash == 0 ? 0 : dash - 1).starts_with(" -1 ") || !take_ftrace_columns(in, line)) continue;
        line.head_size = static_cast<std::uint32_t>(line.rest.data() - text.data());
        in.take(' ');
        line.rest = in.rest();
        return set_instance_and_task(text.substr(0, dash), line);
    }
    return false;
}

/// `pid[/tid] [cpu] time:`
bool take_perf_columns(Scanner& in, Line& line) {
    line.cpu = Line::kNoCpu;
    do {
        line.pid = Line::kNoPid;
        if (!in.take("-1") && !take_pid(in, line.pid)) return false;
    } while (in.take('/'));
    if (in.blanks() == 0) return false;
    if (in.take('[')) {
        if ((!in.take("-01") && !in.take("-1") && !take_cpu(in, line)) || !in.take(']')) return false;
        in.blanks();
    }
    return take_time(in, line) && line.clock == Clock::Seconds && line.decimals >= 6 && in.take(':');
}

bool read_perf_head(std::string_view text, Line& line) {
    Scanner in{text};
    in.blanks();
    const char* start = in.position();
    for (std::string_view name = in.word(); in.blanks() != 0 && name.size() <= name_room(Layout::Perf);) {
        if (Scanner columns = in; take_perf_columns(columns, line)) {
            columns.blanks();
            line.layout = Layout::Perf;
            line.flags = {};
            line.rest = columns.rest();
            // perf calls a thread whose name it lacks `:123`.
            const bool is_unnamed = name.starts_with(':') && parse_integer<std::int32_t>(name.substr(1));
            return set_task(is_unnamed ? std::string_view{} : name, line);
        }
        in.word();
        name = in.since(start);
    }
    return false;
}

/// `name-pid`
bool read_graph_task(std::string_view column, std::int32_t& pid, Line& line) {
    const std::size_t dash = column.rfind('-');
    if (dash == std::string_view::npos) return false;
    Scanner in{column.substr(dash + 1)};
    return take_pid(in, pid) && in.is_done() && set_task(column.substr(0, dash), line);
}

std::string_view without_blanks(std::string_view text) {
    text.remove_prefix(run_length(text, kBlank));
    while (text.ends_with(' ')) text.remove_suffix(1);
    return text;
}

/// `name-pid => name-pid`
bool read_task_switch(std::string_view text, Line& line) {
    const std::size_t arrow = text.find(" => ");
    if (arrow == std::string_view::npos ||
        !read_graph_task(without_blanks(text.substr(0, arrow)), line.previous_pid, line))
        return false;
    line.kind = LineKind::TaskSwitch;
    line.rest = line.previous_pid == 0 ? std::string_view{} : line.task;
    return read_graph_task(without_blanks(text.substr(arrow + 4)), line.pid, line);
}

/// `[time |] cpu) [task-pid |] [flags |] duration | call`, where `rest` starts at the duration.
bool read_graph_head(std::string_view text, Line& line) {
    line = {.layout = Layout::Graph};
    Scanner in{text};
    for (in.blanks(); is_digit(in.next()); in.blanks()) {
        Scanner column = in;
        // A CPU has at most four digits.
        if (length_before(in.rest().substr(0, 5), ')') < 5 && take_cpu(column, line) && column.take(')')) {
            in = column;
            break;
        }
        Line timed;
        line.cpu = Line::kNoCpu;
        if (!take_time(in, timed)) return false;
        in.blanks();
        if (timed.clock == Clock::Ticks && in.take("us "))
            timed = {.clock = Clock::SinceStart, .decimals = 6, .time = timed.time * kMicrosecond};
        in.blanks();
        if (!in.take('|')) return false;
        if (line.clock != Clock::None) continue;
        line.clock = timed.clock;
        line.decimals = timed.decimals;
        line.time = timed.time;
    }
    if (line.cpu == Line::kNoCpu) return false;
    std::string_view rest = in.rest();
    for (int i = 0; i < 3; ++i) {
        const std::size_t bar = length_before(rest, '|');
        if (bar == rest.size()) return i == 0 && read_task_switch(rest, line);
        line.rest = rest;
        const std::string_view column = without_blanks(rest.substr(0, bar));
        rest.remove_prefix(bar + 1);
        const bool is_arrow = is_same(column, "==========>") || is_same(column, "<==========");
        if (column.empty() || is_arrow || (column.size() > 3 && is_same(column.substr(column.size() - 3), " us"))) {
            line.kind = is_arrow ? LineKind::Remark : LineKind::Event;
            return true;
        }
        if (!read_graph_task(column, line.pid, line)) line.flags = column;
    }
    return false;
}

/// `CPU:0 [LOST 12 EVENTS]` or `CPU:0 [12 EVENTS DROPPED]`, with or without the count.
bool read_loss(std::string_view text, Line& line) {
    if (const std::size_t colon = text.find(": CPU:"); colon != std::string_view::npos) {
        line.instance = text.substr(0, colon);
        text.remove_prefix(colon + 2);
    }
    Scanner in{text};
    if (line.instance.contains(' ') || !in.take("CPU:") || (!in.take('?') && !take_cpu(in, line)) || !in.take(" ["))
        return false;
    in.take("LOST ");
    if (std::uint64_t count = 0; in.decimal(count) != 0) line.lost = count;
    in.blanks();
    return in.rest() == "EVENTS]" || in.rest() == "EVENTS DROPPED]";
}

bool is_remark(std::string_view text) {
    const bool is_tag = text.starts_with('<') && text.ends_with('>');
    return text.find_first_not_of('-') == std::string_view::npos || text.starts_with('#') ||
           text.starts_with("version = ") || (text.starts_with("CPU ") && text.ends_with(" is empty")) || is_tag;
}

/// trace-cmd's `cpus=4`, or the `#P:4` in the kernel's heading.
std::optional<std::uint32_t> cpu_count_in(std::string_view text) {
    const std::size_t mark = text.starts_with('#') ? text.find(" #P:") : std::string_view::npos;
    Scanner in{mark == std::string_view::npos ? text : text.substr(mark + 4)};
    std::uint64_t count = 0;
    const bool has_one = (mark != std::string_view::npos || in.take("cpus=")) && in.decimal(count) != 0;
    return has_one && count > 0 && count <= limits::kCpus ? std::optional{static_cast<std::uint32_t>(count)}
                                                          : std::nullopt;
}

void read_other(std::string_view whole, Line& line) {
    const std::string_view text = trimmed(whole);
    line = {};
    if (Scanner in{text}; in.take("##### CPU ") && take_cpu(in, line) && in.take(" buffer started")) {
        line.kind = LineKind::BufferStart;
    } else if (const std::optional<std::uint32_t> count = cpu_count_in(text)) {
        line = {.kind = LineKind::CpuCount, .cpu = *count - 1};
    } else if (read_loss(text, line = {})) {
        line.kind = LineKind::Loss;
    } else if (text.starts_with("=> ")) {
        line = {.kind = LineKind::Frame, .task = whole, .rest = text.substr(3)};
    } else {
        line = {.kind = is_remark(text) ? LineKind::Remark : LineKind::Other, .rest = whole};
    }
}

[[gnu::always_inline]] inline std::string_view without_line_end(std::string_view text) {
    while (text.ends_with('\r')) text.remove_suffix(1);
    // The oldest systrace pages hold the trace as a string of JavaScript.
    if (text.ends_with('\\') && text.ends_with("\\n\\")) text.remove_suffix(3);
    if (text.ends_with(';') && is_same(text.substr(text.size() - std::min<std::size_t>(4, text.size())), "\\n\";"))
        text.remove_suffix(4);
    return text;
}

bool read_head(std::string_view text, Line& line) {
    Scanner in{text};
    in.blanks();
    if (is_digit(in.next()) && read_graph_head(text, line)) return true;
    line = {.kind = LineKind::Event};
    return read_ftrace_head(text, line) || read_perf_head(text, line = {.kind = LineKind::Event});
}

}  // namespace

void LineReader::read(std::string_view text, Line& line) {
    text = without_line_end(text);
    const auto head_for = [&](std::string_view start) -> Head& { return heads_[quick_hash(start) % kHeads]; };
    if (head_size_ != 0 && head_size_ < text.size()) {
        const std::string_view start = text.substr(0, head_size_);
        if (const Head& head = head_for(start); head.generation == generation_ && is_same(head.text, start)) {
            line = head.line;
            if (Scanner in{text.substr(head_size_)}; take_time(in, line) && in.take(':')) {
                in.take(' ');
                line.rest = in.rest();
                return;
            }
        }
    }
    read_line(text, line);
    if (line.kind != LineKind::Event || line.head_size == 0) return;
    const std::string_view start = text.substr(0, head_size_ = line.head_size);
    if (start.ends_with(' ')) head_for(start) = {generation_, start, line};
}

void read_line(std::string_view whole, Line& line) {
    std::string_view text = without_margin(without_line_end(whole));
    const auto is_read = [&] {
        if (!read_head(text, line)) return false;
        if (line.head_size != 0) line.head_size += static_cast<std::uint32_t>(text.data() - whole.data());
        return true;
    };
    if (is_read()) return;
    constexpr std::string_view kSyslog = " kernel: ";
    if (const std::size_t at = text.substr(0, kLongestHead).find(kSyslog); at != std::string_view::npos) {
        text = without_margin(text.substr(at + kSyslog.size()));
        if (is_read()) return;
    }
    read_other(text, line);
}

}  // namespace traceevt::text
