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

/// Stands before a table whose keys stay where they are.
template <class Found, std::size_t kSize>
class RecentNames {
public:
    /// `look_up` gives the table's own key, and what it has for it.
    template <class LookUp>
    [[gnu::always_inline]] Found find(std::string_view name, const LookUp& look_up) {
        std::pair<std::string_view, Found>& recent = recent_[quick_hash(name) % kSize];
        if (recent.first.data() == nullptr || !is_same(recent.first, name)) recent = look_up();
        return recent.second;
    }

private:
    std::vector<std::pair<std::string_view, Found>> recent_{kSize};
};
template <class Mapped>
using ByName = std::unordered_map<std::string, Mapped, NameHash, std::equal_to<>>;

struct EventName {
    std::string name;
    std::string system;
    /// Counts from 0 for each reader.
    std::size_t index = 0;
    const KnownEvent* known = nullptr;
    /// Which reads its body, if it is not known.
    enum class Family : std::uint8_t { Keyed, Syscall, Function, Message, Graph, Stack } family = Family::Keyed;
    /// Its values are not wanted.
    bool is_skimmed = false;
};

/// Valid until the reader goes on.
struct Item {
    /// Of any kind but Frame and Remark. Other is for a line that cannot be read.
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

    /// A leaf call is one line, and gives this as its second event.
    [[nodiscard]] bool is_leaf_exit() const { return is_exit && call && call->kind == GraphCall::Kind::Leaf; }
};

class EventReader {
public:
    /// `has_old_plugin`: the text is trace-cmd's, from before its sched_switch plugin had the kernel's letters.
    /// `can_skim` is asked once for each name. A line that is skimmed passes for sound.
    explicit EventReader(bool has_old_plugin = false, std::function<bool(std::string_view)> can_skim = {})
        : has_old_plugin_(has_old_plugin), can_skim_(std::move(can_skim)) {}

    /// It has spare bytes.
    void start(std::string_view piece);
    /// Null at the end. Throws Error past the limit of event types.
    Item* next();
    /// The end of what has been read, and the lines up to there.
    [[nodiscard]] std::size_t position() const { return std::min(position_, piece_.size()); }
    [[nodiscard]] std::size_t line_count() const { return line_count_; }

private:
    bool take_line(Line& line);
    const EventName& add_name(std::string_view name, std::string_view system);
    const EventName& name_of(std::string_view name, std::string_view system);
    bool read_event();
    bool read_named(std::string_view name, std::string_view system);
    bool read_ftrace_event(std::string_view text, bool is_comment);
    bool read_perf_event();
    bool read_call(const GraphCall& call);
    void make_call_event(bool is_exit);
    void take_frames();

    bool has_old_plugin_;
    std::function<bool(std::string_view)> can_skim_;
    std::string_view piece_;
    std::size_t position_ = 0;
    std::size_t line_count_ = 0;
    Item item_;
    /// trace-cmd names the instance once for a loss and the event after it.
    std::string_view instance_of_loss_;
    ByName<EventName> names_;
    RecentNames<const EventName*, 1024> recent_names_;
    LineReader lines_;
    std::string storage_;
};

}  // namespace traceevt::text
