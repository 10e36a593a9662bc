// Android's and Perfetto's sections: a thread writes `B|PID|NAME` to the trace marker, and later `E|PID` or `E`.
#include "base/cached_map.hpp"
#include "base/limits.hpp"
#include "base/strings.hpp"
#include "spans/finder.hpp"

namespace traceevt {
namespace {

class MarkerFinder final : public SpanFinder {
public:
    explicit MarkerFinder(const FinderSetup& setup) : SpanFinder(setup) {
        const EventType* type = setup.catalog().find("ftrace", "print");
        text_ = type == nullptr ? nullptr : type->find_field("buf");
        if (text_ != nullptr) starts = ends = {type};
        needs_only_ends = true;
    }

    void see(const Record& record, const Lane& lane) override {
        const std::string_view text = text_in(record.payload());
        const bool begins = name_in(text).has_value();
        if (!begins && text != "E" && !text.starts_with("E|"))
            return setup_.reader->see_message(SpanEvent::of(record, lane), text);
        has_seen_any_ = true;
        std::deque<KeptEvent>& open = open_[task_key(pid_of(record, lane), record.lane, lane)];
        if (begins) {
            if (open.size() == limits::kMarkerDepth) {
                deliver_section(FoundSpan::from(SpanKind::Marker, open.front()), 0);
                open.pop_front();
            }
            open.emplace_back().keep(record, lane, match(record, lane), true);
        } else if (!open.empty()) {
            deliver_section(span_to(SpanKind::Marker, open.back(), record, lane), open.size() - 1);
            open.pop_back();
        }
    }

    void finish(std::uint64_t end) override {
        for (auto& [task, open] : open_) {
            for (; !open.empty(); open.pop_back())
                deliver_section(FoundSpan::from(SpanKind::Marker, open.back(), end), open.size() - 1);
        }
        if (!has_seen_any_ && !setup_.needs.overview)
            setup_.notice("no marker is a section's; a program writes 'B|PID|NAME' and then 'E|PID' to trace_marker");
    }

private:
    [[nodiscard]] std::string_view text_in(Bytes payload) const {
        const std::string_view text = text_->text(payload).value_or("");
        return text.substr(0, text.find_last_not_of("\r\n") + 1);
    }

    /// Nothing unless the text begins a section.
    static std::optional<std::string_view> name_in(std::string_view text) {
        if (!take_prefix(text, "B|")) return std::nullopt;
        std::string_view name = text;
        const std::string_view pid = take_until(name, '|');
        return std::ranges::all_of(pid, is_digit) ? name : text;
    }

    void deliver_section(FoundSpan span, std::size_t depth) const {
        span.depth = static_cast<std::uint16_t>(depth);
        const std::string_view name = name_in(text_in(span.first.payload)).value_or("");
        deliver(span, name);
    }

    const Field* text_;
    bool has_seen_any_ = false;
    CachedMap<std::deque<KeptEvent>> open_;
};

}  // namespace

std::unique_ptr<SpanFinder> make_marker_finder(const FinderSetup& setup) {
    return std::make_unique<MarkerFinder>(setup);
}

}  // namespace traceevt
