// Text for people to read in a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <traceevt/text.hpp>
#include <vector>

namespace traceevt {

inline std::string bold(const Terminal& terminal, const std::string& text) {
    return terminal.has_colour ? "\x1b[1m" + text + "\x1b[m" : text;
}

inline std::string red(const Terminal& terminal, const std::string& text) {
    return terminal.has_colour ? "\x1b[31m" + text + "\x1b[m" : text;
}

/// Columns as wide as their cells. A cell may hold any bytes.
class TextTable {
public:
    /// A heading that ends in `<` is that of a column of text, which is aligned left. The others are aligned right.
    explicit TextTable(std::vector<std::string> headings);

    void add(std::vector<std::string> cells);
    [[nodiscard]] bool is_empty() const { return rows_.size() == 1; }
    /// If it is too wide, the widest column of text is cut.
    [[nodiscard]] std::string text(const Terminal& terminal) const;

private:
    [[nodiscard]] TextTable columns(std::size_t first, std::size_t end) const;

    std::vector<bool> is_text_;
    std::vector<std::vector<std::string>> rows_;
};

/// `1,234,567`.
std::string grouped(std::uint64_t number);
/// `12.5%`.
std::string percent(double part, double whole);
/// A bar that is `share` of `width` columns long, and can be seen unless the share is 0.
std::string bar(double share, std::size_t width);
/// What is left for bars beside so many columns of labels.
std::size_t bar_width(const Terminal& terminal, std::size_t labels);
/// The line under a table that has left some out. Empty for none.
std::string more_rows(std::size_t count);

struct HistogramBar {
    std::string from;
    std::string to;
    std::uint64_t count = 0;
};
/// `to` is the heading of the upper bounds.
std::string histogram_text(const std::vector<HistogramBar>& bars, const std::string& to, const Terminal& terminal);

}  // namespace traceevt
