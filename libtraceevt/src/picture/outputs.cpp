// A timeline as a file, and as JSON. docs/spans.md describes the keys, which are a promise.
#include "base/json_object.hpp"
#include "base/strings.hpp"
#include "picture/palette.hpp"
#include "stream/destination.hpp"
#include "stream/job.hpp"

namespace traceevt {

std::string to_json(const Timeline& timeline) {
    static constexpr std::array kPlaces{"behind", "main", "interrupts", "over", "nested"};
    const auto add_slice = [](JsonObject& entry, const Timeline::Slice& slice) {
        entry("kind", words_for(slice.kind).key)("start_ts", slice.start)("end_ts", slice.end)(
            "name", unless_empty(slice.name));
        if (slice.pid) entry("pid", slice.pid);
        if (slice.is_merged) entry("count", slice.count)("filled_ns", slice.filled)("longest_ns", slice.longest);
    };
    JsonObject document;
    add_span(document("file", timeline.title)("unit", unit_name(timeline.unit)), timeline.span);
    document("lanes_left_out", timeline.lanes_left_out)("wakeups", timeline.wakeups);
    document.list("lanes", timeline.lanes, [&](JsonObject& entry, const Timeline::Lane& lane) {
        entry("name", lane.name)("cpu", lane.cpu)("pid", lane.pid);
        entry.list("rows", lane.rows, [&](JsonObject& object, const Timeline::Row& row) {
            object("place", kPlaces.at(static_cast<std::size_t>(row.place))).list("slices", row.slices, add_slice);
        });
    });
    document.list("arrows", timeline.arrows, [](JsonObject& entry, const Timeline::Arrow& arrow) {
        entry("start_ts", arrow.start)("end_ts", arrow.end)("from_lane", arrow.from)("to_lane", arrow.to)("text",
                                                                                                          arrow.text);
    });
    return document.text();
}

void save_svg(const Timeline& timeline, const Trace& trace, const OutputFile& file) {
    if (lower_case(file.path.extension().string()) != ".svg")
        refuse_foreign_suffix(file.path, "json jsonl csv txt dat data pftrace", "a timeline is SVG, so name it .svg");
    PendingFile pending{file.path, rules_for(file, *captures_of(trace)[0])};
    pending.append(to_svg(timeline));
    pending.commit();
}

}  // namespace traceevt
