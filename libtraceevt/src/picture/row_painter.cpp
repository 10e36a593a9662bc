#include "picture/row_painter.hpp"

#include <cmath>

#include "base/text_table.hpp"
#include "base/time_text.hpp"
#include "spans/span_text.hpp"

namespace traceevt {
namespace {

std::string label_of(const Timeline::Slice& slice) {
    if (slice.kind == Timeline::Kind::Task) return task_text(slice.pid.value_or(0), slice.name);
    return slice.name.empty() ? std::string{words_for(slice.kind).label} : slice.name;
}

}  // namespace

void RowPainter::paint(const Timeline::Row& row, Band band) {
    SliceRow merged;
    for (const Slice& slice : row.slices) merged.add(grid_, slice);
    const std::vector<Slice> slices = merged.take();
    // In a crowded row, a lone thin slice at full height would outweigh a cell that has many.
    constexpr std::size_t kMostInSparseRow = 150;
    has_singles_ = detail_.has_singles && slices.size() <= kMostInSparseRow;
    paint_bars(slices, band);
    if (detail_.tooltip_width != 0) paint_bar_tooltips(slices, band);
    for (const Slice& slice : slices) {
        if (!is_a_bar(slice)) paint_shape(slice, band);
    }
}

bool RowPainter::is_a_bar(const Slice& slice) const {
    const bool is_thin = slice.longest < std::max<std::uint64_t>(grid_.cell, 1);
    return is_thin && !(has_singles_ && (!slice.is_merged || slice.kind == Timeline::Kind::Message));
}

/// All bars of one colour are one path, and each takes about eight bytes of it.
void RowPainter::paint_bars(const std::vector<Slice>& slices, Band band) {
    struct Path {
        std::string steps;
        int x = 0;
        int y = 0;
    };
    const int width = static_cast<int>(std::min(detail_.pixels, kPlotPixels));
    std::map<std::string, Path> paths;
    for (const Slice& slice : slices) {
        if (!is_a_bar(slice)) continue;
        const bool is_a_sign = slice.kind == Timeline::Kind::Lost || slice.kind == Timeline::Kind::Message;
        const double share = static_cast<double>(slice.filled) /
                             static_cast<double>(std::max({grid_.cell, slice.end - slice.start, std::uint64_t{1}}));
        // In the thinnest lanes, a bar for each tick would paint over all else.
        if (band.height == 1 && share < 0.1) continue;
        const int height = is_a_sign ? band.height
                                     : std::clamp(static_cast<int>(std::lround(share * band.height)),
                                                  band.height < 10 ? 1 : 2, band.height);
        const int into = static_cast<int>(std::lround(canvas_->x_of(slice.start) - 0.4)) - Canvas::kLeft;
        const int x = Canvas::kLeft + std::min(into - into % width, static_cast<int>(kPlotPixels) - width);
        Path& path = paths[palette_->style_of(slice)];
        const int bottom = band.top + band.height;
        if (path.steps.empty()) {
            path.steps = fmt::format("M{} {}v-{}", x + width / 2.0, bottom, height);
        } else {
            fmt::format_to(std::back_inserter(path.steps), "m{} {}v-{}", x - path.x, bottom - path.y, height);
        }
        path.x = x;
        path.y = bottom - height;
    }
    for (const auto& [style, path] : paths)
        canvas_->add(R"(<path class="{} bars" stroke-width="{}" d="{}"/>)", style, width, path.steps);
}

void RowPainter::paint_bar_tooltips(const std::vector<Slice>& slices, Band band) {
    std::optional<Slice> sum;
    const auto flush = [&] {
        if (!sum) return;
        const double x = canvas_->x_of(sum->start);
        canvas_->add(R"(<rect class="tip" x="{:.0f}" y="{}" width="{:.0f}" height="{}">{}</rect>)", x, band.top,
                     std::max(canvas_->x_of(sum->end) - x, 2.0), band.height, tooltip_of(*sum));
        sum.reset();
    };
    for (const Slice& slice : slices) {
        if (!is_a_bar(slice)) continue;
        if (sum && canvas_->x_of(slice.start) - canvas_->x_of(sum->start) >= detail_.tooltip_width) flush();
        if (!sum) {
            sum = slice;
            continue;
        }
        Slice both = slice.longest > sum->longest ? slice : *sum;
        both.start = sum->start;
        both.end = std::max(sum->end, slice.end);
        both.filled = sum->filled + slice.filled;
        both.count = sum->count + slice.count;
        sum = std::move(both);
    }
    flush();
}

void RowPainter::paint_shape(const Slice& slice, Band band) {
    constexpr int kLowestWithLabel = 11;
    constexpr double kNarrowestWithGap = 5;
    const double x = canvas_->x_of(slice.start);
    if (slice.kind == Timeline::Kind::Message)
        return canvas_->add(R"(<path class="message flag" d="M{:.1f} {}l-3.5-6h7z">{}</path>)", x,
                            band.top + band.height + 2, tooltip_of(slice));
    const double whole = canvas_->x_of(slice.end) - x;
    // A hairline sets neighbours of one colour apart.
    const double width = whole >= kNarrowestWithGap ? whole - 0.6 : std::max(whole, 0.8);
    canvas_->add(R"(<rect class="{}" x="{:.1f}" y="{}" width="{:.1f}" height="{}">{}</rect>)",
                 palette_->style_of(slice), x, band.top, width, band.height, tooltip_of(slice));

    const auto letters = static_cast<std::size_t>(std::max(width - 5, 0.0) / Canvas::kLetter);
    const bool is_hatched = slice.kind == Timeline::Kind::Lost || slice.kind == Timeline::Kind::Unknown;
    if (band.height < kLowestWithLabel || letters < 4 || is_hatched) return;
    std::string label = label_of(slice);
    if (const std::string length = length_of(slice); label.size() + 2 + length.size() <= letters)
        label += ", " + length;
    const bool is_dark = slice.kind == Timeline::Kind::HardIrq || slice.kind == Timeline::Kind::SoftIrq;
    canvas_->add(R"(<text class="{}" x="{:.0f}" y="{}">{}</text>)", is_dark ? "on light" : "on", x + 3,
                 band.top + band.height / 2 + 4, xml_text(label, letters));
}

/// What goes on at the window's end can be longer.
std::string RowPainter::length_of(const Slice& slice) const {
    return (slice.end >= timeline_->span.last ? "≥ " : "") + short_duration(slice.longest, timeline_->unit);
}

std::string RowPainter::tooltip_of(const Slice& slice) const {
    if (detail_.tooltip_width == 0) return "";
    const auto length = [&](std::uint64_t value) { return short_duration(value, timeline_->unit); };
    const bool is_interrupt = slice.kind == Timeline::Kind::HardIrq || slice.kind == Timeline::Kind::SoftIrq;
    const std::string label =
        xml_text(is_interrupt ? fmt::format("{} {}", words_for(slice.kind).label, slice.name) : label_of(slice));
    const std::string start = time_text(slice.start, timeline_->unit);
    if (slice.kind == Timeline::Kind::Message) {
        return fmt::format("<title>{}\nat {}{}</title>", label, start,
                           slice.count == 1 ? "" : fmt::format(", and {} more", grouped(slice.count - 1)));
    }
    if (slice.count == 1) return fmt::format("<title>{}\n{} from {}</title>", label, length_of(slice), start);
    return fmt::format("<title>{} slices from {}, {} in all\nlongest: {}, {}</title>", grouped(slice.count), start,
                       length(slice.filled), label, length(slice.longest));
}

}  // namespace traceevt
