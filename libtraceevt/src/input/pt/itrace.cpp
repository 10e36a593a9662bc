#include "input/pt/itrace.hpp"

#include <fmt/core.h>

#include <traceevt/error.hpp>
#include <utility>

#include "base/strings.hpp"

namespace traceevt::pt {
namespace {

/// False if it makes no sense.
bool take_period(std::string_view& rest, Itrace& itrace) {
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    if (digits == 0) return true;
    const std::optional<std::uint64_t> number = parse_integer<std::uint64_t>(rest.substr(0, digits));
    rest.remove_prefix(digits);
    std::uint64_t scale = 1;
    if (take_prefix(rest, "i")) {
        itrace.unit = Itrace::Unit::Instructions;
    } else if (take_prefix(rest, "t")) {
        itrace.unit = Itrace::Unit::Ticks;
    } else if (take_prefix(rest, "us")) {
        scale = 1000;
    } else if (take_prefix(rest, "ms")) {
        scale = 1'000'000;
    } else if (!take_prefix(rest, "ns") && !rest.empty()) {
        return false;
    }
    // No period means every instruction.
    if (number == 0U) itrace.unit = Itrace::Unit::Instructions;
    itrace.period = std::max<std::uint64_t>(number.value_or(0) * scale, 1);
    return number && *number <= UINT64_MAX / scale;
}

}  // namespace

Itrace parse_itrace(std::string_view text) {
    Itrace itrace;
    bool is_sound = true;
    for (std::string_view rest = text; is_sound && !rest.empty();) {
        if (take_prefix(rest, "i")) {
            itrace.instructions = true;
            is_sound = take_period(rest, itrace);
        } else if (take_prefix(rest, "b")) {
            itrace.branches = true;
        } else if (take_prefix(rest, "q")) {
            is_sound = !std::exchange(itrace.is_quick, true);
        } else {
            // `e` asks for errors, and they are always shown.
            is_sound = take_prefix(rest, "e") || take_prefix(rest, ",") || take_prefix(rest, " ");
        }
    }
    if (!is_sound ||
        (itrace.is_quick ? itrace.branches || !itrace.instructions : !itrace.instructions && !itrace.branches)) {
        throw Error(
            fmt::format("--itrace '{}' is not known; it takes i with a period such as i1000i or i10us, b for "
                        "branches, both, or qi",
                        text));
    }
    return itrace;
}

}  // namespace traceevt::pt
