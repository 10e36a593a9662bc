#include "input/corrections.hpp"

#include <algorithm>

#include "base/time_text.hpp"

namespace traceevt {
namespace {

Int128 scaled(Int128 time, std::uint64_t multiplier, std::uint64_t shift) {
    if (shift > 127) return 0;
    const UInt128 product = UInt128{low_bits(time < 0 ? -time : time)} * multiplier >> shift;
    const Int128 size = static_cast<std::uint64_t>(std::min<UInt128>(product, UINT64_MAX));
    return time < 0 ? -size : size;
}

Int128 host_time(std::uint64_t time, const std::vector<Corrections::Sample>& samples, bool interpolate) {
    if (samples.size() == 1) return Int128{time} + samples[0].offset;
    const auto after = std::upper_bound(samples.begin() + 1, samples.end() - 1, time,
                                        [](std::uint64_t value, const auto& sample) { return value < sample.time; });
    const Corrections::Sample& before = *(after - 1);
    Int128 offset = before.offset;
    if (interpolate) {
        const Int128 span = after->time - before.time;
        const Int128 elapsed = static_cast<std::int64_t>(time - before.time);
        const auto drift = static_cast<std::int64_t>(low_bits(Int128{after->offset} - before.offset));
        offset += (elapsed * drift + span / 2) / span;
    }
    return scaled(time, before.scale, before.fraction_bits) + static_cast<std::int64_t>(low_bits(offset));
}

std::uint64_t in_range(Int128 time) {
    return static_cast<std::uint64_t>(std::clamp<Int128>(time, 0, UINT64_MAX));
}

Int128 corrected_time(const Corrections& corrections, std::uint64_t raw, std::optional<std::uint32_t> cpu,
                      std::vector<TimeStep>* steps) {
    using enum TimeStep::Kind;
    Int128 time = raw;
    const auto step = [&](TimeStep::Kind kind, Int128 result) {
        if (steps != nullptr)
            steps->push_back(
                {.kind = kind, .change = static_cast<std::int64_t>(low_bits(result - time)), .time = in_range(result)});
        time = result;
    };
    if (cpu && *cpu < corrections.guest_samples.size() && !corrections.guest_samples[*cpu].empty()) {
        step(GuestShift, host_time(raw, corrections.guest_samples[*cpu], corrections.interpolate));
    }
    if (corrections.ticks_per_second != 0) {
        step(ToNanoseconds, time * kSecond / corrections.ticks_per_second);
    } else if (corrections.multiplier != 0) {
        step(ToNanoseconds, scaled(time, corrections.multiplier, corrections.shift));
    }
    if (corrections.date != 0) step(Date, time + corrections.date);
    if (corrections.offset != 0) step(Offset, time + corrections.offset);
    if (corrections.asked_offset != 0) step(AskedOffset, time + corrections.asked_offset);
    return time;
}

}  // namespace

Corrections::Shift Corrections::as_shift() const {
    const Int128 sum = Int128{date} + offset + asked_offset;
    const std::uint64_t size = in_range(sum < 0 ? -sum : sum);
    return sum < 0 ? Shift{.least = size, .change = 0 - size} : Shift{.most = UINT64_MAX - size, .change = size};
}

std::uint64_t Corrections::apply(std::uint64_t time, std::optional<std::uint32_t> cpu,
                                 std::vector<TimeStep>* steps) const {
    return in_range(corrected_time(*this, time, cpu, steps));
}

std::uint64_t Corrections::shortfall(std::uint64_t time, std::optional<std::uint32_t> cpu) const {
    return in_range(-corrected_time(*this, time, cpu, nullptr));
}

}  // namespace traceevt
