// Network addresses and UUIDs, as the kernel's `%p` forms spell them. Each gives false if there are too few bytes.
#pragma once

#include "base/text_buffer.hpp"

namespace traceevt {

bool write_mac_address(TextBuffer& out, std::string_view form, Bytes bytes);
bool write_ip_address(TextBuffer& out, std::string_view form, Bytes bytes, ByteOrder order);
bool write_uuid(TextBuffer& out, std::string_view form, Bytes bytes);

}  // namespace traceevt
