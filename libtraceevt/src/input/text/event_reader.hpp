// From the lines of a piece of text to its events. The survey and each later pass read it in just this way.
#pragma once

#include <deque>
#include <unordered_map>

#include "input/text/graph_call.hpp"
#include "input/text/known_events.hpp"
#include "input/text/line.hpp"

namespace traceevt::text {

/// Finds a `std::string` by a view.
struct NameHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view name) const { return std::hash<std::string_view>{}(name); }
};
template <class Mapped>
using ByName = std::unordered_map<std::string, Mapped, NameHash, std::equal_to<>>;

struct EventName {
    std::string name;
    std::string system;
    /// Counts from 0 for each reader.
    std::size_t index = 0;
    const KnownEvent* known = nullptr;
};

/// Valid until the reader goes on.
struct Item {
    /// Of the kinds Event, Loss, BufferStart and TaskSwitch, or Other for a line that cannot be read.
    Line line;
    /// Where its line starts in the piece, and how many came before that.
    std::size_t offset = 0;
    std::size_t line_index = 0;
    /// Set for a line that cannot be read, though it starts as an event's does.
    bool has_head = false;

    const EventName* event = nullptr;
    Body body;
    /// Whether the body has no name before it.
    bool is_unnamed = false;
    /// trace-cmd pads the name, and spells flags in its own way.
    bool is_padded = false;
    std::optional<std::uint64_t> period;
    /// For the entry or exit of a call. A leaf comes as both, and then each has the kind Leaf.
    std::optional<GraphCall> call;
    bool is_exit = false;
};

class EventReader {
public:
    /// `has_old_plugin`: the text is trace-cmd's, from before its sched_switch plugin had the kernel's letters.
    explicit EventReader(bool has_old_plugin = false) : has_old_plugin_(has_old_plugin) {}

    void start(std::string_view piece);
    /// Null at the end. Throws Error past the limit of event types.
    Item* next();
    /// The end of what has been read, and the lines up to there.
    [[nodiscard]] std::size_t position() const { return std::min(position_, piece_.size()); }
    [[nodiscard]] std::size_t line_count() const { return line_count_; }

private:
    bool take_line(Line& line);
    const EventName& name_of(std::string_view name, std::string_view system);
    bool read_event();
    bool read_named(std::string_view name, std::string_view system);
    bool read_ftrace_event(std::string_view text, bool is_comment);
    bool read_perf_event();
    bool read_call(const GraphCall& call);
    void make_call_event(bool is_exit);
    void take_frames();

    bool has_old_plugin_;
    std::string_view piece_;
    std::size_t position_ = 0;
    std::size_t line_count_ = 0;
    Item item_;
    /// trace-cmd names the instance once for a loss and the event after it.
    std::string_view instance_of_loss_;
    ByName<EventName> names_;
    std::array<const EventName*, 256> recent_names_{};
    std::string storage_;
};

}  // namespace traceevt::text
