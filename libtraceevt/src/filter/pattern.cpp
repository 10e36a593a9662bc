#include "filter/pattern.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <regex.h>

#include <array>
#include <memory>
#include <traceevt/error.hpp>

#include "base/limits.hpp"

namespace traceevt {
namespace {

class Regex {
public:
    explicit Regex(const std::string& expression) {
        if (const int fault = regcomp(&compiled_, expression.c_str(), REG_ICASE | REG_NOSUB); fault != 0) {
            std::array<char, 128> cause{};
            regerror(fault, &compiled_, cause.data(), cause.size());
            throw Error(fmt::format("'{}' is not a regular expression: {}", expression, cause.data()));
        }
    }
    Regex(const Regex&) = delete;
    Regex& operator=(const Regex&) = delete;
    ~Regex() { regfree(&compiled_); }

    [[nodiscard]] bool matches(const std::string& text) const {
        return regexec(&compiled_, text.c_str(), 0, nullptr, 0) == 0;
    }

private:
    regex_t compiled_{};
};

void check_size(const std::string& pattern) {
    if (pattern.size() > limits::kPatternSize) {
        throw Error(fmt::format("a pattern is longer than the limit of {} bytes", limits::kPatternSize));
    }
}

}  // namespace

Matcher regex_matcher(const std::string& expression) {
    check_size(expression);
    return [regex = std::make_shared<Regex>(expression)](std::string_view text) {
        return regex->matches(std::string{text});
    };
}

Matcher glob_matcher(std::string pattern) {
    check_size(pattern);
    return [pattern = std::move(pattern)](std::string_view text) {
        return fnmatch(pattern.c_str(), std::string{text}.c_str(), 0) == 0;
    };
}

}  // namespace traceevt
