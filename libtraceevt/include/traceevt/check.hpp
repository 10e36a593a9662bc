/// @file
/// The audit of a trace: `traceevt check`.
#pragma once

#include <traceevt/text.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// One thing that is wrong with a trace.
struct Finding {
    std::string_view kind;                  ///< Such as `time_backwards`. docs/commands.md lists them.
    std::string message;                    ///< In words.
    std::string instance;                   ///< Empty for the top one.
    std::optional<std::uint32_t> cpu;       ///< If it is about one.
    std::optional<std::uint64_t> offset;    ///< In the file; in compressed data, that of the chunk.
    std::optional<std::uint64_t> time;      ///< If it has one.
    std::optional<std::uint64_t> count;     ///< Of lost events, or of records with one unknown id.
    std::string event;                      ///< A counter's name.
    TimeUnit unit = TimeUnit::Nanoseconds;  ///< That of `time`.
};

/// The result of `check`.
struct Audit {
    std::vector<Finding> findings;                     ///< The first 1,000 of each kind.
    std::map<std::string_view, std::uint64_t> counts;  ///< All, by kind.
    std::uint64_t events = 0;                          ///< Those that were looked at.
    std::optional<TimeSpan> common_span;               ///< In which every CPU with data has some, if there is one.
    TimeUnit unit = TimeUnit::Nanoseconds;             ///< That of `common_span`.
};

/// Audits one file. Damage is among the findings, and does not go to `Selection::on_damage`.
[[nodiscard]] TRACEEVT_API Audit check(const Trace& trace, const Selection& selection = {});
/// As the command prints it.
[[nodiscard]] TRACEEVT_API std::string to_text(const Audit& audit, const Terminal& terminal = {});
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const Audit& audit);

}  // namespace traceevt
