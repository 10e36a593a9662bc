#pragma once

#include <traceevt/header_page.hpp>

namespace traceevt {

/// The text that states a layout.
std::string header_page_text(const kbuf::Layout& layout);
bool is_subbuffer_size(std::uint64_t size);

}  // namespace traceevt
