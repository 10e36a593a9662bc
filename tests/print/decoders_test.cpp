#include "print/decoders/decoder.hpp"

#include <random>

#include "catalog/parts.hpp"
#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

TEST(Decoders, TakeTheSignaturesOfOldAndNewKernels) {
    const std::string_view text =
        "Buffer 00000001028e0000 length 31 TD size 2 intr 0 type 'Normal' flags b:i:I:c:s:i:e:C";
    expect_texts({
        {R"("%s", xhci_decode_trb(0x028e0000, 1, 0x4001f, 0x421))", text},
        {R"("%s", xhci_decode_trb(__print_buf(500), 500, 0x028e0000, 1, 0x4001f, 0x421))", text},
    });
}

TEST(Decoders, CountAnArraysBitsInLittleEndianOrderOnAnyMachine) {
    expect_texts({
        {R"("%s", nvme_trace_parse_admin_cmd(p, 1, $raw))", "sqid=513, qsize=1027, sq_flags=0x605, cqid=2055"},
        {R"("%s", nvme_trace_parse_nvm_cmd(p, 2, $raw))",
         "slba=578437695752307201, len=2569, ctrl=0xc0b, dsmgmt=269422093, reftag=?"},
    });
}

TEST(Decoders, NameValuesAndFlags) {
    expect_texts({
        {R"("%s|%s|%s", usb_speed_string(3), usb_speed_string($b), usb_state_string(7))",
         "high-speed|UNKNOWN|configured"},
        {R"("%s", usb_decode_ctrl(0x80, 6, 0x0200, 0, 9))", "Get Configuration Descriptor(Index = 0, Length = 9)"},
        {R"("%s", dwc3_ep_cmd_status_string(-110))", "Timed Out"},
        {R"("%s", libata_trace_parse_status(p, 0x51))", "{ DRDY DSC ERR }"},
        {R"("%s", xhci_decode_ctrl_ctx(8, 0x13))", "Drop: 1in, Add: slot ep0 2out"},
        {R"("%s", xhci_decode_doorbell(0, 0))", "Command Ring 0"},
    });
}

TEST(Decoders, FollowTheRelease) {
    for (const auto& [release, name] : {std::pair{"4.4.0", "Fatal"}, {"4.6.0", "Deferred"}}) {
        Catalog catalog = sample_catalog(kLittle64, with_rec(R"("%s", mc_event_error_type($a - 8))"));
        parts_of(catalog).uname = fmt::format("Linux host {} x86_64", release);
        EXPECT_EQ(Printer{catalog}.text(as_bytes(sample_record(kLittle64))), name);
    }
}

TEST(Decoders, KnowARectangleWithoutBtf) {
    const std::string fields = field_line("int box[4]", 8, 16, true);
    const std::string print = fmt::format(R"("%dx%d%+d", drm_rect_width({0}), drm_rect_height({0}), ({0})->x1)",
                                          "(const struct drm_rect *)REC->box");
    for (const Abi abi : kAllAbis) {
        Catalog catalog{abi};
        catalog.add_format("drm", format_text("plane", 7, fields, print));
        std::string record = common_fields(abi, 7);
        std::size_t offset = 8;
        for (const int value : {-10, 20, 630, 500})
            put(record, std::exchange(offset, offset + 4), static_cast<std::uint32_t>(value), 4, abi.order);
        EXPECT_EQ(Printer{catalog}.text(as_bytes(record)), "640x480-10");
    }
}

/// A slip in a table's notation would show as a `?`, or as a brace that is left.
TEST(Decoders, AllGiveTextForAnyNumbers) {
    std::mt19937_64 random{16};
    for (const Decoders& decoders : {ata_decoders(), dwc3_decoders(), usb_decoders(), xhci_decoders()}) {
        for (const DecoderCase& first : decoders.cases) {
            if (first.helper.empty() || first.helper.starts_with("__")) continue;
            for (int round = 0; round < 20; ++round) {
                std::string call{first.helper.substr(0, first.helper.find('(') + 1)};
                for (auto count = std::ranges::count(first.helper, ',') + 1; count > 0; --count)
                    call += fmt::format("{}u{}", random() >> (32 + random() % 32), count > 1 ? ", " : ")");
                const std::string text = printed("\"%s\", " + call);
                EXPECT_EQ(text.find_first_of("?;@"), std::string::npos) << call << ": " << text;
            }
        }
    }
}

}  // namespace
}  // namespace traceevt::testing
