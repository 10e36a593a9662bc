#pragma once

#include <boost/iostreams/categories.hpp>
#include <functional>
#include <ios>
#include <span>

namespace traceevt {

/// Fills a buffer, unless the bytes end first, and says how many it gave.
using ReadNext = std::function<std::size_t(std::span<char>)>;

/// What a Boost.Iostreams filter reads from. Calling the filter itself, with no stream around it, means that a
/// fault loses no bytes that were decoded before.
struct FilterSource {
    using char_type = char;
    using category = boost::iostreams::source_tag;

    ReadNext next;

    [[nodiscard]] std::streamsize read(char* out, std::streamsize size) const {
        const std::size_t count = next({out, static_cast<std::size_t>(size)});
        return count == 0 ? -1 : static_cast<std::streamsize>(count);
    }
};

}  // namespace traceevt
