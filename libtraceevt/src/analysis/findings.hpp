#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time_text.hpp"

namespace traceevt {

struct Finding {
    /// Such as `time_backwards`. docs/commands.md lists them.
    std::string_view kind;
    std::string message;
    std::string instance;
    std::optional<std::uint32_t> cpu;
    std::optional<std::uint64_t> offset;
    std::optional<std::uint64_t> time;
    /// Of lost events, or of records with one unknown id.
    std::optional<std::uint64_t> count;
    /// A counter's name.
    std::string event;
    /// That of `time`.
    TimeUnit unit = TimeUnit::Nanoseconds;
};

/// Counts all findings, and lists the first of each kind.
struct Findings {
    static constexpr std::uint64_t kListedOfEachKind = 1000;

    std::vector<Finding> listed;
    std::map<std::string_view, std::uint64_t> counts;

    /// `make` is called only if the finding is to be listed.
    template <class Make>
    void add(std::string_view kind, const Make& make) {
        if (++counts[kind] > kListedOfEachKind) return;
        listed.push_back(make());
        listed.back().kind = kind;
    }

    void take(Findings other) {
        for (Finding& finding : other.listed) {
            --other.counts[finding.kind];
            add(finding.kind, [&] { return finding; });
        }
        for (const auto& [kind, unlisted] : other.counts) counts[kind] += unlisted;
    }
};

}  // namespace traceevt
