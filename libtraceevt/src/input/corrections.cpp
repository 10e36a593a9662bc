#include "input/corrections.hpp"

#include <algorithm>

#include "base/time_text.hpp"

namespace traceevt {
namespace {

std::uint64_t scaled(std::uint64_t time, std::uint64_t multiplier, std::uint64_t shift) {
    return shift > 127 ? 0 : static_cast<std::uint64_t>(UInt128{time} * multiplier >> shift);
}

std::uint64_t host_time(std::uint64_t time, const std::vector<Corrections::Sample>& samples, bool interpolate) {
    if (samples.size() == 1) return time + static_cast<std::uint64_t>(samples[0].offset);
    const auto after = std::upper_bound(samples.begin() + 1, samples.end() - 1, time,
                                        [](std::uint64_t value, const auto& sample) { return value < sample.time; });
    const Corrections::Sample& before = *(after - 1);
    Int128 offset = before.offset;
    if (interpolate) {
        const Int128 span = after->time - before.time;
        const Int128 elapsed = static_cast<std::int64_t>(time - before.time);
        const auto drift = static_cast<std::int64_t>(Int128{after->offset} - before.offset);
        offset += (elapsed * drift + span / 2) / span;
    }
    return scaled(time, before.scale, before.fraction_bits) + static_cast<std::uint64_t>(offset);
}

}  // namespace

std::uint64_t Corrections::apply(std::uint64_t time, std::optional<std::uint32_t> cpu,
                                 std::vector<TimeStep>* steps) const {
    using enum TimeStep::Kind;
    const auto step = [&](TimeStep::Kind kind, std::uint64_t result) {
        if (steps != nullptr)
            steps->push_back({.kind = kind, .change = static_cast<std::int64_t>(result - time), .time = result});
        time = result;
    };
    if (cpu && *cpu < guest_samples.size() && !guest_samples[*cpu].empty()) {
        step(GuestShift, host_time(time, guest_samples[*cpu], interpolate));
    }
    if (ticks_per_second != 0) {
        step(ToNanoseconds, static_cast<std::uint64_t>(UInt128{time} * kSecond / ticks_per_second));
    } else if (multiplier != 0) {
        step(ToNanoseconds, scaled(time, multiplier, shift));
    }
    if (date != 0) step(Date, time + date);
    if (offset != 0) step(Offset, time + offset);
    if (asked_offset != 0) step(AskedOffset, time + asked_offset);
    return time;
}

}  // namespace traceevt
