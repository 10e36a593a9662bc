#include "input/text/graph_call.hpp"

#include "input/text/forms.hpp"

namespace traceevt::text {
namespace {

/// `+ 13.952 us`
bool take_duration(Scanner& in, std::uint64_t& duration) {
    if (!is_digit(in.next()) && !in.is_done()) in.skip(1);
    in.blanks();
    std::uint64_t fraction = 0;
    if (in.decimal(duration) == 0) return false;
    const std::size_t decimals = in.take('.') ? in.decimal(fraction) : 0;
    if (decimals > 3 || !in.take(" us")) return false;
    duration = duration * 1000 + fraction * last_digit_of(6 + decimals);
    in.blanks();
    return true;
}

/// From what follows the call or the brace.
void read_tail(std::string_view tail, GraphCall& call) {
    if (tail.empty()) return;
    for (const std::string_view label : {"ret=", " = "}) {
        const std::size_t at = tail.find(label);
        if (at == std::string_view::npos) continue;
        Scanner in{tail.substr(at + label.size())};
        if (std::uint64_t value = 0; take_number(in, value)) call.result = value;
    }
    Scanner in{tail};
    if (call.kind != GraphCall::Kind::Exit || !in.take(" /* ")) return;
    const std::string_view name = in.word();
    if (name != "=" && !name.starts_with("ret=")) call.function = name;
}

}  // namespace

std::optional<GraphCall> read_graph_call(std::string_view text) {
    constexpr std::size_t kDeepest = 1023;
    GraphCall call;
    Scanner in{text};
    in.blanks();
    const bool has_duration = in.next() != '|';
    if ((has_duration && !take_duration(in, call.duration)) || !in.take('|')) return std::nullopt;
    call.depth = static_cast<std::uint32_t>(std::min(kDeepest, std::max<std::size_t>(in.blanks() / 2, 1) - 1));
    if (in.take("/* ")) {
        call.kind = GraphCall::Kind::Comment;
        call.inner = in.rest().substr(0, in.rest().rfind(" */"));
        return call;
    }
    if (in.take('}')) {
        call.kind = GraphCall::Kind::Exit;
        read_tail(in.rest(), call);
        return has_duration ? std::optional{call} : std::nullopt;
    }
    const std::string_view rest = in.rest();
    const std::size_t open = length_before(rest, '(');
    // Only a comment, a result or a depth can follow the mark.
    const std::size_t mark = rest.rfind(has_duration ? ';' : '{');
    const std::size_t close = rest.rfind(')', mark);
    if (open == 0 || mark == std::string_view::npos || close == std::string_view::npos || open > close)
        return std::nullopt;
    call.kind = has_duration ? GraphCall::Kind::Leaf : GraphCall::Kind::Entry;
    call.function = function_in(rest);
    call.inner = rest.substr(open + 1, close - open - 1);
    read_tail(rest.substr(mark + 1), call);
    return call;
}

}  // namespace traceevt::text
