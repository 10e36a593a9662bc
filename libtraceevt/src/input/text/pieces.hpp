// Cuts a text into pieces that hold whole events. Each cut follows from the bytes near it, so threads need not agree.
#pragma once

#include "input/source.hpp"

namespace traceevt::text {

class PieceCutter {
public:
    /// Only the bytes from `start` up to `end` are cut.
    PieceCutter(const Source& source, std::uint64_t start, std::uint64_t end)
        : source_(&source), start_(start), end_(end) {}

    [[nodiscard]] std::size_t count() const;
    /// Its offset and its text, which is valid until the next call.
    std::pair<std::uint64_t, std::string_view> read(std::size_t index);

private:
    std::uint64_t cut_after(std::uint64_t offset);

    const Source* source_;
    std::uint64_t start_;
    std::uint64_t end_;
    std::string bytes_;
};

}  // namespace traceevt::text
