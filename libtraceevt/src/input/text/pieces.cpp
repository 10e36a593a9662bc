#include "input/text/pieces.hpp"

#include "base/limits.hpp"
#include "input/text/line.hpp"
#include "input/text/runs.hpp"

namespace traceevt::text {
namespace {

constexpr std::size_t kPieceSize = 256 * limits::kKiB;

/// The start of an event or a loss that follows an event. So a stack keeps its frames, and a loss its next event.
std::optional<std::size_t> first_cut_in(std::string_view text) {
    bool follows_event = false;
    Line line;
    for (std::size_t start = text.find('\n'); start != std::string_view::npos;) {
        const std::size_t end = text.find('\n', ++start);
        if (end == std::string_view::npos) break;
        read_line(text.substr(start, end - start), line);
        const bool is_event = line.kind == Line::Kind::Event;
        if (is_event || line.kind == Line::Kind::Loss) {
            if (follows_event) return start;
            follows_event = is_event;
        }
        start = end;
    }
    return std::nullopt;
}

}  // namespace

std::size_t PieceCutter::count() const {
    return static_cast<std::size_t>(round_up(end_ - start_, kPieceSize) / kPieceSize);
}

std::uint64_t PieceCutter::cut_after(std::uint64_t offset) {
    if (offset == start_ || offset >= end_) return std::min(offset, end_);
    const auto read = [&](std::size_t size) {
        return read_run(*source_, offset, at_most(size, end_ - offset), bytes_);
    };
    std::string_view text;
    for (const std::size_t size : {2 * limits::kKiB, kPieceSize}) {
        text = read(size);
        if (const std::optional<std::size_t> cut = first_cut_in(text)) return offset + *cut;
    }
    if (end_ - offset <= kPieceSize) return end_;
    // This is no trace, or one of very long lines. One past the limit is cut where its start is still past it.
    if (!text.contains('\n')) text = read(limits::kTextLineSize + 2);
    return offset + std::min(text.find('\n'), text.size() - 1) + 1;
}

std::pair<std::uint64_t, std::string_view> PieceCutter::read(std::size_t index) {
    const std::uint64_t nominal = start_ + std::uint64_t{index} * kPieceSize;
    const std::uint64_t first = cut_after(nominal);
    const auto size = static_cast<std::size_t>(std::max(first, cut_after(nominal + kPieceSize)) - first);
    return {first, read_run(*source_, first, size, bytes_)};
}

}  // namespace traceevt::text
