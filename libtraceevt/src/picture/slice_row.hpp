#pragma once

#include <algorithm>
#include <traceevt/timeline.hpp>

namespace traceevt {

/// The width of a picture's time axis.
inline constexpr std::uint64_t kPlotPixels = 1040;

/// A window, cut into cells of equal length.
struct TimeGrid {
    TimeGrid(const TimeSpan& span, std::uint64_t pixels_per_cell)
        : window(span), cell((span.last - span.first) / kPlotPixels * pixels_per_cell) {}

    TimeSpan window;
    /// 0 if even the shortest time is wider than a pixel.
    std::uint64_t cell;
};

/// Takes slices in the order of their ends, and merges the thin ones that start in one cell.
class SliceRow {
public:
    using Slice = Timeline::Slice;

    /// `describe` gives the slice its kind, pid and name. It is called only if they are shown.
    template <class Describe>
    [[gnu::always_inline]] void add(const TimeGrid& grid, std::uint64_t start, std::uint64_t end,
                                    const Describe& describe) {
        add(grid, start, end, {end - start, end - start, 1}, describe);
    }
    void add(const TimeGrid& grid, const Slice& slice) {
        add(grid, slice.start, slice.end, {slice.filled, slice.longest, slice.count}, [&](Slice& own) {
            own.kind = slice.kind;
            own.pid = slice.pid;
            own.name = slice.name;
        });
    }

    /// Where the latest ends.
    [[nodiscard]] std::uint64_t end() const { return end_; }
    /// In the order of their starts.
    std::vector<Slice> take() {
        std::ranges::stable_sort(slices_, {}, &Slice::start);
        return std::move(slices_);
    }

private:
    struct Weight {
        std::uint64_t filled;
        std::uint64_t longest;
        std::uint64_t count;
    };

    template <class Describe>
    [[gnu::always_inline]] void add(const TimeGrid& grid, std::uint64_t start, std::uint64_t end, Weight weight,
                                    const Describe& describe) {
        const bool is_thin = weight.longest < std::max<std::uint64_t>(grid.cell, 1);
        end_ = std::max(end_, end);
        // Only slices that overlap can be as many as this.
        const bool is_full = slices_.size() >= 8 * kPlotPixels;
        if ((is_thin && start < cell_end_) || is_full) {
            Slice& last = slices_.back();
            last.start = std::min(last.start, start);
            last.end = std::max(last.end, end);
            last.filled += weight.filled;
            last.count += weight.count;
            last.is_merged = true;
            if (weight.longest <= last.longest) return;
            last.longest = weight.longest;
            return describe(last);
        }
        describe(
            slices_.emplace_back(Slice{start, end, weight.filled, weight.longest, weight.count, weight.count > 1}));
        cell_end_ = is_thin ? end_of_cell(grid, start) : 0;
    }

    static std::uint64_t end_of_cell(const TimeGrid& grid, std::uint64_t time) {
        const std::uint64_t length = std::max<std::uint64_t>(grid.cell, 1);
        const std::uint64_t into = time - std::min(time, grid.window.first);
        return grid.window.first + into - into % length + length;
    }

    std::vector<Slice> slices_;
    /// That of the last slice, if it is thin.
    std::uint64_t cell_end_ = 0;
    std::uint64_t end_ = 0;
};

}  // namespace traceevt
