#pragma once

#include <kbuf/layout.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace traceevt {

/// The sub-buffer layout that `events/header_page` states, or nothing if it makes no sense.
std::optional<kbuf::Layout> parse_header_page(std::string_view text, kbuf::ByteOrder order);
/// The text that states a layout.
std::string header_page_text(const kbuf::Layout& layout);
bool is_subbuffer_size(std::uint64_t size);

}  // namespace traceevt
