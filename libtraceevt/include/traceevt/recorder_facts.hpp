/// @file
/// What the recorder has stored beside events and tables.
#pragma once

#include <traceevt/trace.hpp>

namespace traceevt {

/// The result of `recorder_facts`. Text is empty where the file has none.
struct RecorderFacts {
    /// A virtual machine that was traced together with this host.
    struct Guest {
        std::string name;                   ///< As the recorder was given it.
        std::uint64_t trace_id = 0;         ///< That of its own file.
        std::vector<std::int32_t> threads;  ///< By virtual CPU, the host's thread that runs it; -1 if it is not known.
    };
    /// Nanoseconds are ticks times `multiplier`, shifted right by `shift`.
    struct TscScale {
        std::uint32_t multiplier = 0;  ///< Never 0.
        std::uint32_t shift = 0;       ///< In bits.
        std::uint64_t offset = 0;      ///< The ticks at the start of the recording.
    };

    std::optional<std::uint64_t> trace_id;              ///< It ties a guest's file to its host's.
    std::vector<Guest> guests;                          ///< Those of a host.
    std::optional<TscScale> tsc_scale;                  ///< If the recorder turned the TSC into nanoseconds.
    std::string header_page;                            ///< The text of `events/header_page`.
    std::uint32_t subbuffer_size = 0;                   ///< That of the top instance.
    std::map<std::string, std::string> last_boot_info;  ///< By instance, for those that hold an earlier boot.
    std::string modules;                                ///< `/proc/modules`, if one does.
};

/// Of the trace's first file. It reads no record.
[[nodiscard]] TRACEEVT_API RecorderFacts recorder_facts(const Trace& trace);

}  // namespace traceevt
