// One thread's share of the first reading of a text.
#pragma once

#include <set>
#include <unordered_set>

#include "input/text/text_file.hpp"

namespace traceevt::text {

/// A function's name, which lives as long as its Surveyor.
using FunctionName = const std::string*;

struct PieceFindings {
    Piece piece;
    std::uint64_t lines = 0;
    /// The offsets of the first line that belongs to a trace, and of the end of the last.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> trace;
    /// The lines that cannot be read: before that, inside it, and after it. With no trace, all are before.
    std::array<std::uint64_t, 3> unread{};
    /// The time and CPU of its first and last event.
    std::optional<std::pair<std::uint64_t, std::uint32_t>> first_event, last_event;
    /// The offset and index of the first line whose time lies far before that of the line before on its CPU.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> far_back;

    std::vector<CallSlot> ends_of_earlier_calls;
    std::vector<std::pair<CallSlot, FunctionName>> calls_left_open;
    bool has_loss = false;
    /// By CPU: the task that the first switch leaves, if there is one, and the one that the last goes to.
    std::map<std::uint32_t, std::pair<std::int32_t, std::int32_t>> switches;
};

/// What does not depend on the order of pieces.
struct Findings {
    struct Named {
        std::uint64_t offset = 0;
        std::string name;
    };
    struct CpuEnds {
        /// Each is a time, and the offset of a piece that has it.
        std::pair<std::uint64_t, std::uint64_t> first{UINT64_MAX, 0}, last;
    };
    struct InstanceFacts {
        std::uint64_t first_offset = UINT64_MAX;
        bool counts_ticks = false;
        /// The first is for lines with no CPU.
        std::vector<CpuEnds> cpus;
    };

    ByName<TypeLayout> types;
    ByName<InstanceFacts> instances;
    /// The latest name of each task: in the heads of lines, and in the scheduler's events.
    std::unordered_map<std::int32_t, Named> task_names, scheduler_names;
    std::unordered_set<std::string, NameHash, std::equal_to<>> functions;
    /// Bits, by Layout and by Clock.
    unsigned layouts = 0;
    unsigned clocks = 0;
    std::uint8_t least_decimals = UINT8_MAX;
    std::uint64_t untimed_lines = 0;
    std::size_t most_flags = 0;
    /// As a heading tells it.
    std::uint32_t cpu_count = 0;
    bool has_padded_names = false;
    bool has_real_time_flags = false;
    bool has_old_state = false;
    bool has_gaps = false;
    bool lacks_names = false;

    void join(const Findings& other);
};

class Surveyor {
public:
    /// Throws Error past a limit.
    PieceFindings survey(std::string_view text, std::uint64_t file_offset);
    /// Once all pieces are done.
    const Findings& findings();

private:
    bool goes_far_back(const Line& line);
    void see_event(const Item& item, std::uint64_t offset, PieceFindings& found);
    void see_place(const Line& line, std::uint64_t offset, const PieceFindings& found);
    void see_names(const Item& item, std::uint64_t offset);
    void see_call(const Item& item, PieceFindings& found);
    FunctionName function_named(std::string_view name);

    EventReader reader_;
    Findings findings_;
    /// In this piece, the times of each CPU's first and latest line.
    std::vector<std::optional<TimeSpan>> cpu_times_;
    /// By the index of their names.
    std::vector<TypeLayout> types_;
    std::size_t field_count_ = 0;
    Findings::InstanceFacts* top_ = nullptr;
    std::array<std::pair<std::int32_t, Findings::Named*>, 256> recent_tasks_{};
    RecentNames<FunctionName, 4096> recent_functions_;
    OpenCalls<FunctionName> calls_;
};

}  // namespace traceevt::text
