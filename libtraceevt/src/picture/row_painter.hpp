#pragma once

#include "picture/canvas.hpp"
#include "picture/palette.hpp"

namespace traceevt {

/// How finely a picture is drawn.
struct Detail {
    /// What is thinner than this is merged.
    std::uint64_t pixels = 1;
    /// Whether a thin slice that is alone in its cell is a shape of its own, with its own tooltip.
    bool has_singles = true;
    /// The pixels that one tooltip of thin slices covers. With 0 there are none at all.
    int tooltip_width = 16;
};

/// A strip of the picture.
struct Band {
    int top = 0;
    int height = 0;
};

/// Draws rows of slices. Thin ones become bars, as tall as the share of their cell that they fill.
class RowPainter {
public:
    /// All must outlive it.
    RowPainter(Canvas& canvas, const Timeline& timeline, const Palette& palette, Detail detail)
        : canvas_(&canvas),
          timeline_(&timeline),
          palette_(&palette),
          detail_(detail),
          grid_(timeline.span, detail.pixels) {}

    void paint(const Timeline::Row& row, Band band);

private:
    using Slice = Timeline::Slice;

    [[nodiscard]] bool is_a_bar(const Slice& slice) const;
    void paint_bars(const std::vector<Slice>& slices, Band band);
    void paint_bar_tooltips(const std::vector<Slice>& slices, Band band);
    void paint_shape(const Slice& slice, Band band);
    [[nodiscard]] std::string length_of(const Slice& slice) const;
    [[nodiscard]] std::string tooltip_of(const Slice& slice) const;

    Canvas* canvas_;
    const Timeline* timeline_;
    const Palette* palette_;
    Detail detail_;
    TimeGrid grid_;
    bool has_singles_ = false;
};

}  // namespace traceevt
