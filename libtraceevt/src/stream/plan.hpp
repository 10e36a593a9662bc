// What is to be read: which CPUs of which captures, in which window, through which filter.
#pragma once

#include <set>
#include <traceevt/event.hpp>

#include "filter/filter.hpp"
#include "input/capture.hpp"

namespace traceevt {

using detail::Record;

struct Request {
    FilterRequest filter;
    /// More filters, for the captures with these indexes alone.
    std::map<std::size_t, FilterRequest> own_filters;
    /// Empty means all.
    std::vector<std::uint32_t> cpus;
    std::optional<std::string> instance;
    /// Both ends are inside.
    std::uint64_t from = 0;
    std::uint64_t to = UINT64_MAX;
};

/// One CPU of one instance.
struct Lane {
    const Capture* capture = nullptr;
    const Instance* instance = nullptr;
    /// Null in a perf.data file, where all CPUs share one stream.
    const Stretch* stretch = nullptr;
    std::optional<std::uint32_t> cpu;
    /// Indexes of its capture and of its instance in the Plan.
    std::uint32_t file = 0;
    std::uint32_t group = 0;

    [[nodiscard]] ByteOrder order() const { return instance->layout.order; }
    [[nodiscard]] TimeUnit unit() const { return capture->unit(*instance); }
    [[nodiscard]] bool has_samples() const { return stretch == nullptr; }
};

/// It must not outlive its captures. Any number of threads may use it.
struct Plan {
    struct Group {
        const Capture* capture;
        const Instance* instance;
        std::uint32_t file;
    };

    /// Throws Error if the request names something that is in none of the captures.
    Plan(std::vector<const Capture*> inputs, const Request& request);
    explicit Plan(const Capture& capture, const Request& request = {}) : Plan(std::vector{&capture}, request) {}

    std::vector<const Capture*> captures;
    std::vector<Filter> filters;
    /// Both are in the order that breaks a tie in time: top instances first.
    std::vector<Group> groups;
    std::vector<Lane> lanes;
    std::uint64_t from = 0;
    std::uint64_t to = UINT64_MAX;
    /// Empty means all.
    std::set<std::uint32_t> cpus;

    [[nodiscard]] bool wants_cpu(std::optional<std::uint32_t> cpu) const {
        return cpus.empty() || (cpu && cpus.contains(*cpu));
    }
    /// The bytes that a whole read takes from the files.
    [[nodiscard]] std::uint64_t stored_size() const;
};

}  // namespace traceevt
