#include "base/time_text.hpp"

#include <fmt/core.h>

#include <array>
#include <traceevt/error.hpp>

#include "base/strings.hpp"

namespace traceevt {
namespace {

struct Unit {
    std::string_view name;
    std::uint64_t size;
    unsigned decimals = 0;
};

const Unit& unit_for(std::uint64_t duration) {
    static constexpr std::array<Unit, 4> kShown{
        {{" s", kSecond, 9}, {" ms", kMillisecond, 6}, {" us", kMicrosecond, 3}, {" ns", 1, 0}}};
    return *std::find_if(kShown.begin(), kShown.end() - 1, [&](const Unit& unit) { return duration >= unit.size; });
}

std::optional<std::uint64_t> typed_unit(const std::string& name) {
    static constexpr std::array<Unit, 16> kTyped{{{"", kSecond},
                                                  {"s", kSecond},
                                                  {"sec", kSecond},
                                                  {"second", kSecond},
                                                  {"ms", kMillisecond},
                                                  {"msec", kMillisecond},
                                                  {"us", kMicrosecond},
                                                  {"usec", kMicrosecond},
                                                  {"\u00b5s", kMicrosecond},
                                                  {"\u03bcs", kMicrosecond},
                                                  {"ns", 1},
                                                  {"nsec", 1},
                                                  {"m", 60 * kSecond},
                                                  {"min", 60 * kSecond},
                                                  {"h", 3600 * kSecond},
                                                  {"hour", 3600 * kSecond}}};
    for (const Unit& unit : kTyped) {
        if (name == unit.name || (unit.name.size() > 2 && name == std::string{unit.name} + 's')) return unit.size;
    }
    return std::nullopt;
}

}  // namespace

std::string time_text(std::uint64_t time, TimeUnit unit) {
    if (unit == TimeUnit::Unknown) return "?";
    return unit == TimeUnit::Ticks ? std::to_string(time) : fmt::format("{}.{:09}", time / kSecond, time % kSecond);
}

char* write_duration(char* at, std::int64_t duration, TimeUnit unit) {
    if (duration < 0) *at++ = '-';
    const auto bits = static_cast<std::uint64_t>(duration);
    const std::uint64_t size = duration < 0 ? 0 - bits : bits;
    const Unit shown = unit == TimeUnit::Ticks ? Unit{" ticks", 1} : unit_for(size);
    at = write_decimal(at, size / shown.size);
    if (shown.decimals != 0) {
        // The leading 1 keeps the fraction's zeros, and the point takes its place.
        char* point = at;
        at = write_decimal(at, shown.size + size % shown.size);
        *point = '.';
    }
    return write_text(at, shown.name);
}

std::string duration_text(std::int64_t duration, TimeUnit unit) {
    std::array<char, 2 * kNumberRoom> text{};
    return {text.data(), write_duration(text.data(), duration, unit)};
}

std::string short_duration(std::uint64_t duration, TimeUnit unit) {
    if (unit == TimeUnit::Ticks) return fmt::format("{} ticks", duration);
    const Unit& shown = unit_for(duration);
    return fmt::format("{:.{}f}{}", static_cast<double>(duration) / static_cast<double>(shown.size),
                       std::min(shown.decimals, 3U), shown.name);
}

std::string round_duration(std::uint64_t duration, TimeUnit unit) {
    std::string text = short_duration(duration, unit);
    const std::size_t zeros = text.find(".000");
    return zeros == std::string::npos ? text : text.erase(zeros, 4);
}

TypedTime parse_time(std::string_view text, TimeUnit unit) {
    const auto refuse = [&](std::string_view why) { return Error(fmt::format("'{}' is not a time: {}", text, why)); };
    std::string_view rest = trimmed(text);
    if (rest.ends_with(':')) rest.remove_suffix(1);  // As copied from a line of the report.
    TypedTime time;
    if (take_prefix(rest, "+")) {
        time.origin = TypedTime::Origin::Start;
    } else if (take_prefix(rest, "-")) {
        time.origin = TypedTime::Origin::End;
    }
    std::string_view fraction = rest.substr(0, rest.find_first_not_of("0123456789."));
    const std::string unit_name = lower_case(trimmed(rest.substr(fraction.size())));
    const std::string_view whole = take_until(fraction, '.');
    std::optional<std::uint64_t> scale = typed_unit(unit_name);
    if (unit == TimeUnit::Ticks) {
        if (!fraction.empty() || (!unit_name.empty() && !unit_name.starts_with("tick"))) {
            throw refuse("this trace's clock counts ticks, not seconds, so give a whole number");
        }
        scale = 1;
    }
    if (!scale || fraction.contains('.') || (whole.empty() && fraction.empty())) {
        throw refuse("write 2084.2, +150ms after the start or -2s before the end; units are ns, us, ms, s, min and h");
    }
    UInt128 part = 0;
    UInt128 denominator = 1;
    for (const char digit : fraction.substr(0, 18)) {
        part = part * 10 + static_cast<unsigned>(digit - '0');
        denominator *= 10;
    }
    const auto units = whole.empty() ? std::optional<std::uint64_t>{0} : parse_integer<std::uint64_t>(whole);
    const UInt128 amount = UInt128{units.value_or(0)} * *scale + part * *scale / denominator;
    if (!units || amount > UINT64_MAX) throw refuse("it is too large; a number with no unit is seconds");
    time.amount = static_cast<std::uint64_t>(amount);
    return time;
}

std::uint64_t parse_duration(std::string_view text, TimeUnit unit) {
    const TypedTime time = parse_time(text, unit);
    if (time.origin == TypedTime::Origin::End) throw Error(fmt::format("'{}' is below zero", text));
    return time.amount;
}

}  // namespace traceevt
