#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "input/dat/metadata.hpp"

namespace traceevt::dat {
namespace {

void read_time_shift(Corrections& corrections, Reader& payload) {
    payload.skip(8);
    const bool interpolate = (payload.u32() & 1U) != 0;
    const std::uint32_t cpu_count = payload.count(4);
    if (cpu_count > limits::kCpus) payload.fail("it has more CPUs than the limit");
    std::vector<std::vector<Corrections::Sample>> cpus(cpu_count);
    for (auto& samples : cpus) {
        samples.resize(payload.count(24));
        for (auto& sample : samples) sample.time = payload.u64();
        for (auto& sample : samples) sample.offset = payload.number<std::int64_t>();
        for (auto& sample : samples) sample.scale = payload.u64();
    }
    const bool has_fractions = payload.left() > 0;
    for (auto& samples : cpus) {
        for (auto& sample : samples) sample.fraction_bits = has_fractions ? payload.u64() : 0;
        std::ranges::stable_sort(samples, {}, &Corrections::Sample::time);
        samples.erase(std::ranges::unique(samples, {}, &Corrections::Sample::time).begin(), samples.end());
    }
    corrections.guest_samples = std::move(cpus);
    corrections.interpolate = interpolate;
}

void read_statistics(Capture& capture, std::string_view text, std::string& instance) {
    text = text.substr(std::min(text.find_first_not_of('\n'), text.size()));
    if (take_prefix(text, "Buffer: ")) {
        instance = take_until(text, '\n');
    } else if (take_prefix(text, "CPU: ")) {
        const auto cpu = parse_integer<std::uint32_t>(take_until(text, '\n'));
        if (cpu && *cpu < limits::kCpus) capture.instance_named(instance).statistics[*cpu] = text;
    }
}

void read_guest(Capture& capture, Reader& payload) {
    Guest guest{payload.name(), payload.u64()};
    for (std::uint32_t count = payload.count(8); count > 0; --count) {
        const std::uint32_t cpu = payload.u32();
        if (cpu >= limits::kCpus) payload.fail("it has more CPUs than the limit");
        guest.threads.resize(std::max<std::size_t>(guest.threads.size(), cpu + 1), -1);
        guest.threads[cpu] = payload.number<std::int32_t>();
    }
    capture.guests.push_back(std::move(guest));
}

/// The recorder's own sums wrap, so a negative offset can stand as a huge number.
void add_offset(std::int64_t& sum, std::uint64_t offset) {
    sum = static_cast<std::int64_t>(static_cast<std::uint64_t>(sum) + offset);
}

std::uint64_t number_in(std::string_view text, const Reader& payload) {
    const std::optional<std::uint64_t> number = text.empty() ? 0 : parse_c_integer(trimmed(text));
    if (!number) payload.fail("it is not a number");
    return *number;
}

}  // namespace

void read_option(Capture& capture, std::uint16_t id, Reader payload, std::string& instance) {
    if (capture.options.size() == limits::kOptions) payload.fail("there are more options than the limit");
    const std::string bytes = Reader{payload}.bytes(payload.left());
    std::string_view text = until_nul(bytes);
    // One early recorder stored a table of thread groups under this id.
    if (id == CpuCount && bytes.size() != 4) return;
    const bool sound = capture.damage->attempt(fmt::format("option {} is skipped", id), [&] {
        switch (id) {
            case Date: add_offset(capture.corrections.date, number_in(text, payload) * kMicrosecond); break;
            case Offset: add_offset(capture.corrections.offset, number_in(text, payload)); break;
            case TraceId: capture.trace_id = payload.u64(); break;
            case GuestInfo: read_guest(capture, payload); break;
            case CpuStatistics: read_statistics(capture, text, instance); break;
            case Uname: parts_of(capture.catalog).uname = text; break;
            case RecorderVersion: capture.recorder_version = text; break;
            case TimeShift: read_time_shift(capture.corrections, payload); break;
            case TraceClock:
                capture.lists_clocks = true;
                if (capture.instances[0].clock.empty()) capture.instances[0].clock = current_clock(text);
                break;
            case CpuCount: {
                const std::uint32_t count = payload.u32();
                if (count > limits::kCpus)
                    payload.fail(fmt::format("{} CPUs are more than the limit of {}", count, limits::kCpus));
                capture.cpu_count = count;
                break;
            }
            case TscToNanoseconds: {
                const std::uint32_t multiplier = payload.u32();
                capture.corrections.shift = payload.u32();
                capture.corrections.multiplier = multiplier;
                if (payload.left() >= 8) capture.corrections.first_ticks = payload.u64();
                break;
            }
            case LastBootInfo: {
                const std::string_view name = take_until(text, ':');
                capture.instance_named(name).last_boot_info = text;
                break;
            }
            default: break;
        }
    });
    if (sound) capture.options.push_back({id, bytes});
}

}  // namespace traceevt::dat
