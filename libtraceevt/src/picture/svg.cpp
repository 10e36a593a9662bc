// The frame of a picture: its heading, legend, axes, lanes and arrows.
#include "base/limits.hpp"
#include "base/text_table.hpp"
#include "base/time_text.hpp"
#include "picture/row_painter.hpp"

namespace traceevt {
namespace {

constexpr std::string_view kBaseStyles =
    ".traceevt{font:11px 'DejaVu Sans Mono',Menlo,Consolas,monospace}"
    ".traceevt text{fill:#222}.traceevt rect,.traceevt .flag{fill:currentColor}"
    ".traceevt .page{color:#fff}.traceevt .strip{color:#f6f7f9}"
    ".traceevt .heading{font-size:13px;font-weight:bold}.traceevt .name{text-anchor:end}"
    ".traceevt .tick{text-anchor:middle;fill:#555}.traceevt .grid{stroke:#d5d9df;fill:none}"
    ".traceevt .on{pointer-events:none}.traceevt .light{fill:#fff}"
    ".traceevt .bars{fill:none;stroke:currentColor;pointer-events:none}.traceevt .tip{fill-opacity:0}"
    ".traceevt rect.lost{fill:url(#traceevt-lost)}.traceevt rect.unknown{fill:url(#traceevt-unknown)}"
    ".traceevt .arrow{fill:none;stroke:#1a1a1a;stroke-opacity:.75;marker-start:url(#traceevt-dot);"
    "marker-end:url(#traceevt-head)}.traceevt .arrow:hover{stroke-width:2.5}";

constexpr std::string_view kSvgDefinitions =
    R"svg(<defs><pattern id="traceevt-lost" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">)svg"
    R"svg(<path d="M0 0h5v5H0z" fill="#e0312d" opacity=".2"/><path d="M0 0h2v5H0z" fill="#e0312d"/></pattern>)svg"
    R"svg(<pattern id="traceevt-unknown" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(-45)">)svg"
    R"svg(<path d="M0 0h1v5H0z" fill="#bbb"/></pattern>)svg"
    R"svg(<marker id="traceevt-head" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="6" refX="8" refY="3" orient="auto">)svg"
    R"svg(<path d="M0 0l8 3-8 3z" fill="#1a1a1a"/></marker>)svg"
    R"svg(<marker id="traceevt-dot" markerUnits="userSpaceOnUse" markerWidth="4" markerHeight="4" refX="2" refY="2">)svg"
    R"svg(<circle cx="2" cy="2" r="2" fill="#1a1a1a"/></marker></defs>)svg";

/// The heights of a lane's parts.
struct LaneShape {
    int main = 20;
    int interrupts = 12;
    int gap = 7;
    /// Thin lanes leave no room for a name on each.
    std::size_t named_every = 1;

    static LaneShape for_cpus(std::size_t count) {
        if (count <= 16) return {};
        if (count <= 64) return {11, 3, 2};
        return {3, 1, 1, 4};
    }
};

class SvgWriter {
public:
    SvgWriter(const Timeline& timeline, const Palette& palette, Detail detail)
        : timeline_(&timeline),
          palette_(&palette),
          canvas_(timeline.span),
          painter_(canvas_, timeline, palette, detail) {}

    /// It gives up, with nothing, once it is larger than `most`.
    std::optional<std::string> write(std::size_t most) {
        write_heading();
        const int top = write_legend(44) + 30;
        const int bottom = lay_out(top);
        for (const Place& place : places_) {
            canvas_.add(R"(<rect class="strip" x="{}" y="{}" width="{}" height="{}"/>)", Canvas::kLeft, place.main.top,
                        kPlotPixels, place.height);
        }
        write_axes(top, bottom);
        for (std::size_t i = 0; i < places_.size(); ++i) {
            write_lane(timeline_->lanes[i], places_[i]);
            if (canvas_.text.size() > most) return std::nullopt;
        }
        for (const Timeline::Arrow& arrow : timeline_->arrows) write_arrow(arrow);
        const int height = bottom + 26;
        std::string file = fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" class="traceevt" width="{0}" height="{1}" viewBox="0 0 {0} {1}">)"
            R"(<style>{2}{3}</style>{4}<rect class="page" width="{0}" height="{1}"/>)"
            "\n{5}</svg>\n",
            Canvas::kWidth, height, kBaseStyles, Palette::style_sheet(), kSvgDefinitions, canvas_.text);
        return file.size() > most ? std::nullopt : std::optional{std::move(file)};
    }

private:
    static constexpr int kNestedHeight = 14;

    struct Place {
        Band main;
        Band interrupts;
        int height = 0;
        bool is_named = true;
    };

    void write_heading() {
        const TimeSpan& span = timeline_->span;
        canvas_.add(R"(<text class="heading" x="12" y="22">{}: {} from {} to {}{}</text>)",
                    xml_text(timeline_->title, 60), short_duration(span.last - span.first, timeline_->unit),
                    time_text(span.first, timeline_->unit), time_text(span.last, timeline_->unit),
                    timeline_->lanes_left_out == 0
                        ? ""
                        : fmt::format(" ({} lanes left out)", grouped(timeline_->lanes_left_out)));
    }

    /// Gives the baseline of its last line.
    int write_legend(int y) {
        double x = 12;
        // Gives the place of the entry's sample.
        const auto add_entry = [&](const std::string& label, int sample) {
            const double width = sample + 4 + Canvas::kLetter * static_cast<double>(printable(label).size()) + 14;
            if (x + width > Canvas::kWidth) {
                x = 12;
                y += 17;
            }
            canvas_.add(R"(<text x="{:.0f}" y="{}">{}</text>)", x + sample + 4, y, xml_text(label));
            return std::exchange(x, x + width);
        };
        for (const Palette::Entry& entry : palette_->legend()) {
            const double at = add_entry(entry.label, 11);
            canvas_.add(R"(<rect class="{}" x="{:.0f}" y="{}" width="11" height="11"/>)", entry.style, at, y - 9);
        }
        if (const std::size_t arrows = timeline_->arrows.size(); arrows != 0) {
            const double at = add_entry(arrows == timeline_->wakeups ? "wake-up"
                                                                     : fmt::format("the {} longest of {} wake-ups",
                                                                                   arrows, grouped(timeline_->wakeups)),
                                        22);
            canvas_.add(R"(<path class="arrow" d="M{:.0f} {}h20"/>)", at + 2, y - 4);
        }
        return y;
    }

    /// Gives the bottom of the last lane.
    int lay_out(int y) {
        const auto has = [](const Timeline::Lane& lane, Timeline::Place place) {
            return static_cast<int>(std::ranges::count(lane.rows, place, &Timeline::Row::place));
        };
        const std::vector<Timeline::Lane>& lanes = timeline_->lanes;
        const auto is_cpu = [](const Timeline::Lane& lane) { return !lane.pid; };
        LaneShape of_cpus = LaneShape::for_cpus(static_cast<std::size_t>(std::ranges::count_if(lanes, is_cpu)));
        if (std::ranges::none_of(lanes,
                                 [&](const auto& lane) { return has(lane, Timeline::Place::Interrupts) != 0; })) {
            if (of_cpus.named_every != 1) of_cpus.main += of_cpus.interrupts;
            of_cpus.interrupts = 0;
        }
        for (std::size_t i = 0; i < lanes.size(); ++i) {
            const Timeline::Lane& lane = lanes[i];
            LaneShape shape = is_cpu(lane) ? of_cpus : LaneShape{.interrupts = 0};
            const int nested = has(lane, Timeline::Place::Nested);
            if (nested != 0 && nested == std::ssize(lane.rows)) shape.main = 0;
            if (i != 0 && !is_cpu(lane) && is_cpu(lanes[i - 1])) y += 10;
            const int height = shape.main + shape.interrupts + nested * kNestedHeight;
            places_.push_back(
                {{y, shape.main}, {y + shape.main, shape.interrupts}, height, i % shape.named_every == 0});
            y += height + shape.gap;
        }
        return y;
    }

    /// With no more decimals than the step needs.
    [[nodiscard]] std::string tick_text(std::uint64_t time, std::uint64_t step) const {
        std::string text = time_text(time, timeline_->unit);
        if (timeline_->unit == TimeUnit::Ticks) return text;
        for (std::uint64_t digit = 10; digit <= std::min(step, kSecond); digit *= 10) text.pop_back();
        if (text.ends_with('.')) text.pop_back();
        return text;
    }

    void write_axes(int top, int bottom) {
        const auto [first, last] = timeline_->span;
        const double per_pixel = static_cast<double>(last - first) / kPlotPixels;
        const auto room_for = [&](std::uint64_t step) {
            return std::max(70.0, Canvas::kLetter * static_cast<double>(tick_text(last, step).size() + 3));
        };
        std::uint64_t step = 1;
        // 1, 2, 5, 10.
        for (unsigned i = 0; static_cast<double>(step) < room_for(step) * per_pixel; ++i)
            step = i % 3 == 1 ? step / 2 * 5 : step * 2;
        for (std::uint64_t tick = first / step + (first % step == 0 ? 0 : 1); tick <= last / step; ++tick) {
            const double x = canvas_.x_of(tick * step);
            const std::string text = tick_text(tick * step, step);
            canvas_.add(R"(<path class="grid" d="M{:.0f}.5 {}V{}"/>)", x - 0.5, top - 5, bottom);
            if (x + Canvas::kLetter * static_cast<double>(text.size()) / 2 <= Canvas::kWidth) {
                for (const int y : {top - 9, bottom + 13})
                    canvas_.add(R"(<text class="tick" x="{:.0f}" y="{}">{}</text>)", x, y, text);
            }
            if (tick == UINT64_MAX) break;
        }
        canvas_.add(R"(<text x="12" y="{}">{} a step</text>)", bottom + 13, round_duration(step, timeline_->unit));
    }

    void write_lane(const Timeline::Lane& lane, const Place& place) {
        constexpr auto kLongestName = static_cast<std::size_t>((Canvas::kLeft - 8) / Canvas::kLetter);
        canvas_.add("\n");
        if (place.is_named) {
            canvas_.add(R"(<text class="name" x="{}" y="{}">{}</text>)", Canvas::kLeft - 6,
                        place.main.top + (place.main.height == 0 ? kNestedHeight : place.main.height) / 2 + 4,
                        xml_text(lane.name, kLongestName));
        }
        Band nested{place.interrupts.top + place.interrupts.height + 1, kNestedHeight - 1};
        for (const Timeline::Row& row : lane.rows) {
            Band band = place.main;
            if (row.place == Timeline::Place::Interrupts) band = place.interrupts;
            if (row.place == Timeline::Place::Nested)
                band = std::exchange(nested, {nested.top + kNestedHeight, nested.height});
            if (row.place == Timeline::Place::Over) {
                const bool is_text = !row.slices.empty() && row.slices[0].kind == Timeline::Kind::Message;
                band = is_text ? Band{band.top - 2, 4} : Band{band.top, place.height};
            }
            painter_.paint(row, band);
        }
    }

    void write_arrow(const Timeline::Arrow& arrow) {
        const auto middle = [&](std::size_t lane) {
            return places_.at(lane).main.top + places_.at(lane).main.height / 2.0;
        };
        const double from = canvas_.x_of(arrow.start);
        const double to = canvas_.x_of(arrow.end);
        const Band target = places_.at(arrow.to).main;
        // It runs in the gap above its target, so that it strikes out no label.
        const bool is_upright = arrow.from != arrow.to && to - from < 4;
        const std::string course =
            is_upright
                ? fmt::format("L{:.1f} {}", to, middle(arrow.to))
                : fmt::format("V{}H{:.1f}V{}", target.top - (target.height > 12 ? 3.5 : 0.5), to, middle(arrow.to));
        canvas_.add("\n<path class=\"arrow\" d=\"M{:.1f} {}{}\"><title>{}\n{} from {}</title></path>", from,
                    middle(arrow.from), course, xml_text(arrow.text),
                    short_duration(arrow.end - arrow.start, timeline_->unit), time_text(arrow.start, timeline_->unit));
    }

    const Timeline* timeline_;
    const Palette* palette_;
    Canvas canvas_;
    RowPainter painter_;
    std::vector<Place> places_;
};

}  // namespace

std::string to_svg(const Timeline& timeline) {
    // From fine to coarse. At the last each row is one bar, which the limits on lanes and rows leave room for.
    constexpr std::array<Detail, 10> kDetails{{{1, true, 16},
                                               {1, false, 16},
                                               {1, false, 130},
                                               {2, false, 260},
                                               {4, false, 260},
                                               {8, false, 520},
                                               {16, false, 1040},
                                               {65, false, 0},
                                               {260, false, 0},
                                               {2 * kPlotPixels, false, 0}}};
    const Palette palette{timeline};
    for (const Detail& detail : kDetails) {
        if (std::optional<std::string> file = SvgWriter{timeline, palette, detail}.write(limits::kPictureSize - 1))
            return std::move(*file);
    }
    throw Error("the timeline has too many lanes for one picture");
}

}  // namespace traceevt
