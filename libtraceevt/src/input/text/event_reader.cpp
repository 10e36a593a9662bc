#include "input/text/event_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <traceevt/error.hpp>
#include <utility>

#include "base/limits.hpp"

namespace traceevt::text {
namespace {

/// Takes `name: ` if the text starts with it.
[[gnu::always_inline]] inline std::string_view take_event_name(Scanner& in) {
    Scanner after = in;
    const std::string_view name = after.run([](Characters c) { return kWordCharacter(c) | (c == '.'); });
    if (name.size() > limits::kTextNameSize || !after.take(':') || (!after.is_done() && after.next() != ' ')) return {};
    in = after;
    return name;
}

EventName::Family family_of(std::string_view system, std::string_view name) {
    using enum EventName::Family;
    if (system != "ftrace") return system == "syscalls" ? Syscall : Keyed;
    if (name == "function") return Function;
    if (name == "bprint" || name == "bputs") return Message;
    if (name.contains("graph_")) return Graph;
    return name.ends_with("_stack") ? Stack : Keyed;
}

/// The column of `--ts-diff`.
void skip_time_difference(Scanner& in) {
    Scanner column = in;
    column.blanks();
    if (column.take("(+")) column.word();
    if (column.since(in.position()).size() < 4 || (column.blanks(), is_digit(column.next()))) return;
    if (Scanner name = column; !take_event_name(name).empty()) in = column;
}

/// `ffffffff81000000 do_idle+0x12 ([kernel.kallsyms])`. The name is empty where perf has none.
bool read_perf_frame(std::string_view text, std::uint64_t& address, std::string_view& name) {
    Scanner in{text};
    in.blanks();
    if (in.hex(address) == 0 || (in.blanks() == 0 && !in.is_done())) return false;
    name = in.rest();
    if (name.ends_with(')')) name = name.substr(0, name.starts_with('(') ? 0 : name.rfind(" ("));
    name = name.substr(0, name.rfind("+0x"));
    if (name == "[unknown]") name = {};
    return true;
}

}  // namespace

void EventReader::start(std::string_view piece) {
    piece_ = piece;
    position_ = line_count_ = 0;
    item_.call.reset();
    instance_of_loss_ = {};
    lines_.forget();
}

bool EventReader::take_line(Line& line) {
    if (position_ >= piece_.size()) return false;
    const std::string_view text = piece_.substr(position_, piece_.find('\n', position_) - position_);
    position_ += text.size() + 1;
    ++line_count_;
    lines_.read(text.substr(0, limits::kTextLineSize), line);
    return true;
}

const EventName& EventReader::name_of(std::string_view name, std::string_view system) {
    return *recent_names_.find(name, [&] {
        const EventName& event = add_name(name, system);
        return std::pair{std::string_view{event.name}, &event};
    });
}

const EventName& EventReader::add_name(std::string_view name, std::string_view system) {
    auto found = names_.find(name);
    if (found == names_.end()) {
        if (names_.size() == limits::kTextTypes)
            throw Error(fmt::format("the text has more than the limit of {} event types", limits::kTextTypes));
        const KnownEvent* known = known_event(name);
        if (system.empty()) system = known != nullptr ? known->system : system_of(name, item_.body.text);
        if (known != nullptr && known->system != system) known = nullptr;
        found = names_
                    .emplace(name, EventName{std::string{name}, std::string{system}, names_.size(), known,
                                             family_of(system, name)})
                    .first;
        found->second.is_skimmed = found->second.family != EventName::Family::Graph && can_skim_ && can_skim_(name);
    }
    return found->second;
}

void EventReader::make_call_event(bool is_exit) {
    const GraphCall& call = *item_.call;
    Body& body = item_.body;
    item_.is_exit = is_exit;
    item_.event = is_exit ? &name_of("funcgraph_exit", "ftrace") : &name_of("funcgraph_entry", "ftrace");
    body.values.clear();
    body.add("func", Shape::Function, call.function);
    body.add("depth", Shape::Int, {}, call.depth);
    if (is_exit) {
        body.add("duration", Shape::Unsigned, {}, call.duration);
        if (call.result) body.add("retval", Shape::Unsigned, {}, *call.result);
    } else {
        body.add("arguments", Shape::Text, call.inner);
    }
}

bool EventReader::read_call(const GraphCall& call) {
    if (call.kind == GraphCall::Kind::Comment) return read_ftrace_event(call.inner, true);
    item_.call = call;
    make_call_event(call.kind == GraphCall::Kind::Exit);
    return true;
}

bool EventReader::read_named(std::string_view name, std::string_view system) {
    Body& body = item_.body;
    const EventName& event = *(item_.event = &name_of(name, system));
    if (event.is_skimmed) return true;
    if (event.known != nullptr) {
        static const Form old_switch{
            "{prev_comm:c}:{prev_pid:d} [{prev_prio:d}] {prev_state:Z} ==> {next_comm:c}:{next_pid:d} [{next_prio:d}]"};
        if (has_old_plugin_ && is_same(name, "sched_switch") && old_switch.read(body.text, body)) return true;
        return std::ranges::any_of(event.known->forms, [&](const Form& form) { return form.read(body.text, body); });
    }
    static const Form message{"{ip:f}: {buf:s}"};
    switch (event.family) {
        case EventName::Family::Syscall: return read_named_syscall(name, body);
        case EventName::Family::Function: read_function(body); break;
        case EventName::Family::Message:
            if (!message.read(body.text, body)) body.add("buf", Shape::Text, body.text);
            break;
        case EventName::Family::Graph:
            if (const std::optional<GraphCall> call = read_graph_call(body.text))
                return call->kind != GraphCall::Kind::Comment && read_call(*call);
            [[fallthrough]];
        case EventName::Family::Keyed: add_keyed_values(body.text, body.values); break;
        case EventName::Family::Stack: break;
    }
    return true;
}

bool EventReader::read_ftrace_event(std::string_view text, bool is_comment) {
    constexpr std::size_t kPaddedWidth = 22;
    Body& body = item_.body;
    Scanner in{text};
    if (in.next() == ' ' || in.next() == '(') skip_time_difference(in);
    const std::string_view name = take_event_name(in);
    body.text = text;
    // A marker has the name of the function that wrote it, or a number where that is not known.
    if (is_same(name, "tracing_mark_write") || is_same(name, "0") || is_same(name.substr(0, 2), "0x") ||
        Scanner{text}.take("?(0x") || (is_comment && name.empty())) {
        item_.is_unnamed = true;
        return read_named("print", {});
    }
    if (name.empty()) {
        item_.is_unnamed = true;
        item_.event = &name_of(read_unnamed(body, storage_), {});
        return true;
    }
    // One blank is the kernel's, and the others up to trace-cmd's column are padding.
    Scanner padding = in;
    const std::size_t blanks = padding.blanks();
    item_.is_padded = blanks > 1 && name.size() + 1 + blanks >= kPaddedWidth;
    body.text = in.rest().substr(item_.is_padded ? std::max(kPaddedWidth, name.size() + 2) - name.size() - 1
                                                 : std::min<std::size_t>(blanks, 1));
    const std::string_view printed = std::exchange(body.text, padding.rest());
    const bool is_read = read_named(name, {});
    body.text = printed;
    return is_read;
}

/// `[period] system:name: body`, or `[period] counter: address symbol (file)`.
bool EventReader::read_perf_event() {
    Scanner in{item_.line.rest};
    if (Scanner number = in; number.decimal(item_.period.emplace()) != 0 && number.blanks() != 0) {
        in = number;
    } else {
        item_.period.reset();
    }
    if (in.take("PERF_RECORD_LOST lost ")) {
        item_.line.kind = Line::Kind::Loss;
        return in.decimal(item_.line.lost.emplace()) != 0;
    }
    std::string_view name = in.word();
    if (name.size() < 2 || name.size() > limits::kTextNameSize || !name.ends_with(':')) return false;
    name.remove_suffix(1);
    in.blanks();
    Body& body = item_.body;
    body.text = in.rest();
    const std::size_t colon = name.find(':');
    constexpr std::string_view kModifiers = "ukhIGHpPSDWeb";
    if (colon != 0 && colon != std::string_view::npos &&
        name.find_first_not_of(kModifiers, colon + 1) != std::string_view::npos)
        return read_named(name.substr(colon + 1), name.substr(0, colon));
    item_.event = &name_of(name, "perf");
    if (item_.period) body.add("period", Shape::Unsigned, {}, *item_.period);
    Value symbol{.key = "symbol", .shape = Shape::Text};
    if (std::uint64_t address = 0; read_perf_frame(body.text, address, symbol.text)) {
        body.values.push_back({"ip", {}, address, Shape::Address});
        if (!symbol.text.empty()) body.values.push_back(symbol);
    }
    return true;
}

/// A stack's frames are part of its body, and perf's call chain is not.
void EventReader::take_frames() {
    Body& body = item_.body;
    const bool is_perf = item_.line.layout == Layout::Perf;
    const bool is_stack = item_.event->family == EventName::Family::Stack;
    if (!is_perf && !is_stack) return;
    if (const std::size_t arrow = body.text.find("=> "); is_stack && arrow != std::string_view::npos)
        body.frames.push_back(body.text.substr(arrow + 3));
    for (Line line; body.frames.size() < limits::kTextFrames;) {
        const std::size_t start = position_;
        if (!take_line(line)) break;
        std::uint64_t address = 0;
        std::string_view name;
        if (is_stack && line.kind == Line::Kind::Frame) {
            body.frames.push_back(line.rest);
            body.lines.push_back(line.task);
        } else if (is_perf && line.kind == Line::Kind::Other && !line.rest.empty() && is_space(line.rest[0]) &&
                   read_perf_frame(line.rest, address, name)) {
            body.frames.push_back(name);
            body.addresses.push_back(address);
        } else {
            position_ = start;
            --line_count_;
            break;
        }
    }
    if (is_stack) body.values.push_back({.key = "caller", .shape = Shape::Stack});
}

bool EventReader::read_event() {
    Body& body = item_.body;
    body.values.clear();
    body.frames.clear();
    body.addresses.clear();
    body.lines.clear();
    body.text = item_.line.rest;
    item_.is_unnamed = item_.is_padded = item_.is_exit = false;
    item_.period.reset();
    if (position_ - item_.offset > limits::kTextLineSize + 1) return false;
    bool is_read = false;
    if (item_.line.layout == Layout::Graph) {
        const std::optional<GraphCall> call = read_graph_call(item_.line.rest);
        is_read = call && read_call(*call);
    } else {
        is_read = item_.line.layout == Layout::Perf ? read_perf_event() : read_ftrace_event(item_.line.rest, false);
    }
    if (is_read && item_.line.kind == Line::Kind::Event && !item_.call) take_frames();
    return is_read;
}

Item* EventReader::next() {
    Line& line = item_.line;
    if (item_.call && item_.call->kind == GraphCall::Kind::Leaf && !item_.is_exit) {
        make_call_event(true);
        if (line.clock == Clock::Seconds || line.clock == Clock::SinceStart) {
            const std::uint64_t duration = std::min(item_.call->duration, UINT64_MAX - line.time);
            line.time += duration - duration % last_digit_of(line.decimals);
        }
        return &item_;
    }
    item_.call.reset();
    do {
        item_.offset = position_;
        item_.line_index = line_count_;
        if (!take_line(line)) return nullptr;
    } while (line.kind == Line::Kind::Remark);
    if (line.kind == Line::Kind::Loss) instance_of_loss_ = line.instance;
    item_.has_head = line.kind == Line::Kind::Event;
    if (item_.has_head && line.instance.empty()) line.instance = instance_of_loss_;
    if (item_.has_head) instance_of_loss_ = {};
    if (line.kind == Line::Kind::Frame || (item_.has_head && !read_event())) line.kind = Line::Kind::Other;
    return &item_;
}

}  // namespace traceevt::text
