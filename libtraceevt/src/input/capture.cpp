#include "input/capture.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace traceevt {

std::optional<std::uint64_t> Instance::statistic(std::optional<std::uint32_t> cpu, std::string_view key) const {
    const auto found = cpu ? statistics.find(*cpu) : statistics.end();
    if (found == statistics.end()) return std::nullopt;
    for (std::string_view line : split(found->second, '\n')) {
        if (take_until(line, ':') == key) return parse_integer<std::uint64_t>(trimmed(line));
    }
    return std::nullopt;
}

Instance& Capture::instance_named(std::string_view wanted) {
    if (const auto found = std::ranges::find(instances, wanted, &Instance::name); found != instances.end())
        return *found;
    if (instances.size() == limits::kInstances) {
        throw Error(name, std::nullopt,
                    fmt::format("there are more than the limit of {} instances", limits::kInstances));
    }
    return instances.emplace_back(Instance{.name = std::string{wanted}, .layout = instances[0].layout});
}

TimeUnit Capture::unit(const Instance& instance) const {
    if (!has_times()) return TimeUnit::Unknown;
    const bool nanoseconds = corrections.gives_nanoseconds() || counts_nanoseconds(instance.clock);
    return nanoseconds && !(raw_times && instance.clock == "tsc2nsec") ? TimeUnit::Nanoseconds : TimeUnit::Ticks;
}

void Capture::require_times(std::string_view user) const {
    if (has_times()) return;
    throw Error(name, std::nullopt,
                fmt::format("{} needs times, and this text has none; the kernel prints them with\n  echo 1 > "
                            "options/funcgraph-abstime",
                            user),
                Error::Kind::Request);
}

void Capture::check_format(const EventType& type) const {
    if (type.fault().empty()) return;
    damage->add({.kind = Damage::Kind::Format,
                 .file = name,
                 .cause = fmt::format("the format of {}/{} is damaged: {}", type.system(), type.name(), type.fault())});
}

std::string_view Capture::format_name() const {
    return std::array{"trace.dat", "tracefs", "pages", "perf.data", "text"}.at(static_cast<std::size_t>(kind));
}

bool Capture::is_live() const {
    return kind == Kind::Pages && instances[0].cpus[0].source->is_live();
}

std::string current_clock(std::string_view listing) {
    take_until(listing, '[');
    return listing.contains(']') ? std::string{take_until(listing, ']')} : "";
}

bool counts_nanoseconds(std::string_view clock) {
    return clock.empty() ||
           std::string_view{" local global perf mono mono_raw boot tai tsc2nsec "}.contains(fmt::format(" {} ", clock));
}

}  // namespace traceevt
