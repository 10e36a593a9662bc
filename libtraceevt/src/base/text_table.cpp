#include "base/text_table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/escape.hpp"

namespace traceevt {
namespace {

constexpr std::string_view kGap = "  ";

std::size_t columns_of(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

}  // namespace

TextTable::TextTable(std::vector<std::string> headings) {
    for (std::string& heading : headings) {
        is_text_.push_back(heading.ends_with('<'));
        if (is_text_.back()) heading.pop_back();
    }
    add(std::move(headings));
}

void TextTable::add(std::vector<std::string> cells) {
    for (std::string& cell : cells) cell = printable(cell);
    cells.resize(is_text_.size());
    rows_.push_back(std::move(cells));
}

TextTable TextTable::columns(std::size_t first, std::size_t end) const {
    const auto part = [&](const auto& all) {
        return std::decay_t<decltype(all)>(all.begin() + static_cast<std::ptrdiff_t>(first),
                                           all.begin() + static_cast<std::ptrdiff_t>(end));
    };
    TextTable table = *this;
    table.is_text_ = part(is_text_);
    for (std::vector<std::string>& row : table.rows_) row = part(row);
    return table;
}

std::string TextTable::text(const Terminal& terminal) const {
    constexpr std::size_t kNarrowest = 16;
    std::vector<std::size_t> widths(is_text_.size());
    for (const auto& row : rows_) {
        for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], columns_of(row[i]));
    }
    const std::size_t total = std::accumulate(widths.begin(), widths.end(), kGap.size() * (widths.size() - 1));
    std::size_t widest = 0;
    for (std::size_t i = 0; i < widths.size(); ++i) {
        if (is_text_[i] && (!is_text_[widest] || widths[i] > widths[widest])) widest = i;
    }
    if (terminal.cuts_names && total > terminal.width && is_text_[widest] && widths[widest] > kNarrowest) {
        widths[widest] -= std::min(total - terminal.width, widths[widest] - kNarrowest);
    }
    // Numbers cannot be shortened, so one row of nothing else goes on below.
    if (total > terminal.width && !is_text_[widest] && rows_.size() == 2 && widths.size() > 1) {
        const std::size_t half = (widths.size() + 1) / 2;
        return columns(0, half).text(terminal) + columns(half, widths.size()).text(terminal);
    }
    std::string text;
    for (const auto& row : rows_) {
        std::string line;
        for (std::size_t i = 0; i < widths.size(); ++i) {
            const std::string cell =
                columns_of(row[i]) > widths[i] ? fmt::format("{:.{}}…", row[i], widths[i] - 1) : row[i];
            line += fmt::format(fmt::runtime(is_text_[i] ? "{:<{}}{}" : "{:>{}}{}"), cell, widths[i], kGap);
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text += (text.empty() ? bold(terminal, line) : line) + '\n';
    }
    return text;
}

std::string grouped(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string percent(double part, double whole) {
    return whole == 0 ? "?" : fmt::format("{:.1f}%", 100 * part / whole);
}

std::size_t bar_width(const Terminal& terminal, std::size_t labels) {
    return std::clamp<std::size_t>(terminal.width, labels + 10, labels + 104) - labels;
}

std::string more_rows(std::size_t count) {
    return count == 0 ? "" : fmt::format("and {} more (--top N)\n", grouped(count));
}

std::string histogram_text(const std::vector<HistogramBar>& bars, const std::string& to, const Terminal& terminal) {
    std::uint64_t tallest = 1;
    std::size_t bound_width = 10;
    for (const HistogramBar& one : bars) {
        tallest = std::max(tallest, one.count);
        bound_width = std::max({bound_width, one.from.size(), one.to.size()});
    }
    const std::size_t width = bar_width(terminal, 2 * bound_width + 16);
    TextTable table{{"from", to, "count", "<"}};
    for (const HistogramBar& one : bars)
        table.add({one.from, one.to, grouped(one.count),
                   bar(static_cast<double>(one.count) / static_cast<double>(tallest), width)});
    return table.text(terminal);
}

std::string bar(double share, std::size_t width) {
    const auto eighths = static_cast<std::size_t>(std::ceil(share * static_cast<double>(8 * width)));
    std::string text;
    for (std::size_t i = 0; i < eighths / 8; ++i) text += "█";
    return eighths % 8 == 0 ? text : text.append(std::string_view{"▏▎▍▌▋▊▉"}.substr(3 * (eighths % 8 - 1), 3));
}

}  // namespace traceevt
