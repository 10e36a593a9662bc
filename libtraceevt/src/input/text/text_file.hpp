// A trace as text. It is read twice: a survey finds its event types and their fields, and each pass then lays the
// events out as a kernel would have.
#pragma once

#include "input/capture.hpp"
#include "input/text/open_calls.hpp"
#include "input/text/type_layout.hpp"

namespace traceevt::text {

/// Whole events, which any thread can read with no knowledge of the text before them but this.
struct Piece {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    /// It counts from 1.
    std::uint64_t first_line = 0;
    /// Those of its events.
    std::optional<TimeSpan> times;
    /// That of the first event after it, or of the last of all.
    std::uint64_t next_time = 0;
    /// Whether it has the earliest or the latest event of some CPU.
    bool has_an_end = false;
    /// Whether a line goes back in time to another CPU, as perf script's can. Its events are then sorted.
    bool is_out_of_order = false;
    /// Whether a line that starts as an event's does cannot be read.
    bool has_bad_event = false;
    /// The calls that it ends and does not start, as addresses.
    std::vector<std::pair<CallSlot, std::uint64_t>> open_calls;
    /// In a graph that has no column for tasks, those that run at its start. By CPU.
    std::map<std::uint32_t, std::int32_t> running;
};

struct TextFile {
    SourcePointer source;
    /// Only those that hold the trace. What stands before and after it is left out.
    std::vector<Piece> pieces;
    /// From the start of the trace's first line to the end of its last.
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    ByName<TypeLayout> types;
    /// A function that is known by its name alone gets an address of its own in the catalog's symbols.
    ByName<std::uint64_t> functions;
    /// The tasks whose names the layout has cut short, in full.
    std::unordered_map<std::int32_t, std::string> full_names;
    /// Whether some line lacks its task's name, which the scheduler's events may then tell.
    bool lacks_names = false;
    bool is_from_trace_cmd = false;
    bool has_old_plugin = false;
    bool has_real_time_flags = false;

    [[nodiscard]] std::uint64_t address_of(std::string_view function) const {
        const auto found = functions.find(function.empty() ? "?" : function);
        return found == functions.end() ? 0 : found->second;
    }
};

/// Fills the capture, and gives false if the text holds no event. Throws Error past a limit.
bool read_text_trace(Capture& capture, const SourcePointer& source, unsigned threads);

}  // namespace traceevt::text
