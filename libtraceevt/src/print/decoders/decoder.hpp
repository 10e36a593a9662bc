// The kernel's helpers that spell out a device's registers and commands, stated as data. docs/decoders.md has the
// notation, and says how to add one.
#pragma once

#include <span>
#include <string_view>

namespace traceevt {

/// One case of a helper. The first of its name whose condition holds gives the text.
struct DecoderCase {
    /// The helper, with a letter for each of its last arguments: `xhci_decode_doorbell(s, d)`. Buffers and sizes come
    /// before those, and differ between kernels. Empty for one more case of the helper above.
    std::string_view helper;
    /// Empty for the last case.
    std::string_view condition;
    std::string_view text;
};

/// `names` are apart by `|`. Each has the value after the one before, unless it starts with `NUMBER=`.
struct NameTable {
    std::string_view name;
    std::string_view otherwise;
    std::string_view names;
};

struct Decoders {
    std::span<const DecoderCase> cases;
    std::span<const NameTable> tables;
};

Decoders ata_decoders();
Decoders dwc3_decoders();
Decoders memory_decoders();
Decoders nvme_decoders();
Decoders usb_decoders();
Decoders xhci_decoders();

/// Whether the print format calls one.
bool calls_decoder(std::string_view print_format);

}  // namespace traceevt
