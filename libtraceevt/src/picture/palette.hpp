#pragma once

#include <traceevt/timeline.hpp>

namespace traceevt {

/// What a kind of slice is called in JSON, and in a legend or a tooltip.
struct SliceWords {
    std::string_view key;
    std::string_view label;
};
SliceWords words_for(Timeline::Kind kind);

/// The colours of one picture. Each is a CSS class, which sets `color`.
class Palette {
public:
    struct Entry {
        std::string style;
        std::string label;
    };

    explicit Palette(const Timeline& timeline);

    [[nodiscard]] std::string style_of(const Timeline::Slice& slice) const;
    /// Only what the picture has.
    [[nodiscard]] const std::vector<Entry>& legend() const { return legend_; }
    /// The same for every picture, since a notebook puts them all into one page.
    static std::string style_sheet();

private:
    /// The names of the tasks that have a colour of their own.
    std::vector<std::string> tasks_;
    std::vector<Entry> legend_;
};

}  // namespace traceevt
