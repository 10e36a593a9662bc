// The C library's regular expressions can take minutes on a short pattern, so they are respelt for RE2.
#include "filter/pattern.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <re2/re2.h>

#include <memory>
#include <traceevt/error.hpp>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace traceevt {
namespace {

void check_size(const std::string& pattern) {
    if (pattern.size() > limits::kPatternSize) {
        throw Error(fmt::format("a pattern is longer than the limit of {} bytes", limits::kPatternSize));
    }
}

[[noreturn]] void refuse_expression(std::string_view expression, std::string_view cause) {
    throw Error(fmt::format("'{}' is not a regular expression that can be used: {}", expression, cause));
}

std::string literal_character(char c) {
    return RE2::QuoteMeta({&c, 1});
}

/// Takes the rest of a bracket expression. In POSIX a backslash stands for itself there, and so does a first `]`.
std::string take_bracket(std::string_view& rest) {
    std::string out = take_prefix(rest, "^") ? "[^" : "[";
    for (bool first = true; !rest.empty(); first = false) {
        if (!first && take_prefix(rest, "]")) return out + ']';
        const std::size_t class_end = rest.starts_with("[:") ? rest.find(":]") : std::string_view::npos;
        if (class_end != std::string_view::npos) {
            out += rest.substr(0, class_end + 2);
            rest.remove_prefix(class_end + 2);
        } else {
            out += rest[0] == '-' ? "-" : literal_character(rest[0]);
            rest.remove_prefix(1);
        }
    }
    return out;
}

/// Takes what follows a backslash, with GNU's additions.
std::string take_escaped(std::string_view& rest, std::string_view expression) {
    if (rest.empty()) refuse_expression(expression, "it ends in a backslash");
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c >= '1' && c <= '9') refuse_expression(expression, "a back-reference can take exponential time");
    if (c == '{') {
        const std::string bounds{take_until(rest, '\\')};
        if (!take_prefix(rest, "}") || bounds.empty() || bounds.find_first_not_of("0123456789,") != std::string::npos)
            refuse_expression(expression, "a count of repeats is written \\{2,5\\}");
        return (bounds.starts_with(',') ? "{0" : "{") + bounds + '}';
    }
    if (std::string_view{"()|+?"}.contains(c)) return {c};
    if (std::string_view{"wWsSbB"}.contains(c)) return {'\\', c};
    return c == '<' || c == '>' ? "\\b" : literal_character(c);
}

std::string in_re2_syntax(std::string_view expression) {
    std::string out;
    // `^` is an anchor only at the start of a branch, and `*` stands for itself there.
    bool starts_branch = true;
    for (std::string_view rest = expression; !rest.empty();) {
        const char c = rest[0];
        rest.remove_prefix(1);
        const bool ends_branch = rest.empty() || rest.starts_with("\\)") || rest.starts_with("\\|");
        std::string part;
        if (c == '\\') {
            part = take_escaped(rest, expression);
        } else if (c == '[') {
            part = take_bracket(rest);
        } else if (c == '.' || (c == '*' && !starts_branch) || (c == '^' && starts_branch) ||
                   (c == '$' && ends_branch)) {
            part = c;
        } else {
            part = literal_character(c);
        }
        starts_branch = part == "(" || part == "|" || part == "^";
        out += part;
    }
    return out;
}

}  // namespace

Matcher regex_matcher(const std::string& expression, Anchoring anchoring) {
    check_size(expression);
    RE2::Options options{RE2::Latin1};
    options.set_log_errors(false);
    options.set_case_sensitive(false);
    options.set_dot_nl(true);
    options.set_never_capture(true);
    const auto regex = std::make_shared<const RE2>(in_re2_syntax(expression), options);
    if (regex->error_code() == RE2::ErrorRepeatSize)
        refuse_expression(expression, "its counts of repeats are out of order, or multiply to over the limit of 1,000");
    if (!regex->ok()) refuse_expression(expression, regex->error().substr(0, regex->error().find(':')));
    if (regex->ProgramSize() > limits::kPatternSteps)
        refuse_expression(expression, fmt::format("it expands to over the limit of {} steps", limits::kPatternSteps));
    const RE2::Anchor anchor = anchoring == Anchoring::Whole ? RE2::ANCHOR_BOTH : RE2::UNANCHORED;
    return [regex, anchor](std::string_view text) { return regex->Match(text, 0, text.size(), anchor, nullptr, 0); };
}

Matcher glob_matcher(std::string pattern) {
    check_size(pattern);
    return [pattern = std::move(pattern)](std::string_view text) {
        return fnmatch(pattern.c_str(), std::string{text}.c_str(), 0) == 0;
    };
}

}  // namespace traceevt
