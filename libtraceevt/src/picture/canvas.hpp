#pragma once

#include <fmt/format.h>

#include "picture/slice_row.hpp"

namespace traceevt {

/// The text of an SVG file, and where a time lies in it.
class Canvas {
public:
    static constexpr int kLeft = 148;
    static constexpr int kRight = kLeft + static_cast<int>(kPlotPixels);
    static constexpr int kWidth = kRight + 12;
    /// That of a character. The font is monospace, so that labels can be fitted without measuring.
    static constexpr double kLetter = 6.65;

    explicit Canvas(const TimeSpan& window) : window_(window) {}

    template <class... Values>
    void add(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
    }

    /// A time outside the window lies on its edge.
    [[nodiscard]] double x_of(std::uint64_t time) const {
        const std::uint64_t into = std::clamp(time, window_.first, window_.last) - window_.first;
        return kLeft + kPlotPixels * static_cast<double>(into) /
                           static_cast<double>(std::max<std::uint64_t>(window_.last - window_.first, 1));
    }

    std::string text;

private:
    TimeSpan window_;
};

/// Any bytes as the text of an element, cut to so many characters.
std::string xml_text(std::string_view text, std::size_t most = 160);

}  // namespace traceevt
