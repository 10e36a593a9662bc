// USB's states and control requests. The numbers are those of chapter 9 of its specification.
#include "print/decoders/decoder.hpp"

namespace traceevt {

Decoders usb_decoders() {
    // clang-format off
    static constexpr DecoderCase kCases[] = {
        {"usb_speed_string(v)", "", "{v;@usb_speed}"},
        {"usb_state_string(v)", "", "{v;@usb_state}"},
        {"usb_ep_type_string(v)", "", "{v;@usb_endpoint_type}"},

        // The request's type, the request, and its value, index and length.
        {"usb_decode_ctrl(t, r, v, i, n)", "t[6:5] != 0", "{__usb_request(t, r, v, i, n);s}"},
        {"", "r == 0 && t[4:0] == 0", "Get Device Status(Length = {n})"},
        {"", "r == 0 && t[4:0] == 1", "Get Interface Status(Intf = {i}, Length = {n})"},
        {"", "r == 0 && t[4:0] == 2", "Get Endpoint Status({__usb_endpoint(i);s})"},
        {"", "(r == 1 || r == 3) && t[4:0] <= 2", "{r == 1;/Clear/Set} {__usb_feature(t[4:0], v, i);s}"},
        {"", "r == 5", "Set Address(Addr = {v;02x})"},
        {"", "r == 6 || r == 7", "{r == 6;/Get/Set} {v[15:8];@usb_descriptor} Descriptor(Index = {v[7:0]}, Length = {n})"},
        {"", "r == 8", "Get Configuration(Length = {n})"},
        {"", "r == 9", "Set Configuration(Config = {v[7:0]})"},
        {"", "r == 10", "Get Interface(Intf = {i}, Length = {n})"},
        {"", "r == 11", "Set Interface(Intf = {i}, Alt.Setting = {v[7:0]})"},
        {"", "r == 12", "Synch Frame(Endpoint = {i}, Length = {n})"},
        {"", "r == 0x30", "Set SEL(Length = {n})"},
        {"", "r == 0x31", "Set Isochronous Delay(Delay = {v[7:0]} ns)"},
        {"", "", "{__usb_request(t, r, v, i, n);s}"},
        {"__usb_request(t, r, v, i, n)", "",
         "Type={t[6:5];@usb_request_type} Recipient={t[4:0];@usb_recipient} Dir={t[7];/IN/OUT} bRequest={r} wValue={v} "
         "wIndex={i} wLength={n}"},
        {"__usb_endpoint(i)", "", "ep{i & ~0x80}{i[7];/in/out}"},
        {"__usb_feature(w, v, i)", "w == 0 && v == 2", "Device Feature(Test Mode: {i;@usb_test})"},
        {"", "w == 0", "Device Feature({v;@usb_feature})"},
        {"", "w == 1", "Interface Feature({v;/UNKNOWN/Function Suspend})"},
        {"", "", "Endpoint Feature({v;/UNKNOWN/Halt} {__usb_endpoint(i);s})"},
    };
    static constexpr NameTable kTables[] = {
        {"usb_speed", "UNKNOWN", "1=low-speed|full-speed|high-speed|wireless|super-speed|super-speed-plus"},
        {"usb_state", "UNKNOWN",
         "not attached|attached|powered|reconnecting|unauthenticated|default|addressed|configured|suspended"},
        {"usb_endpoint_type", "unknown", "ctrl|isoc|bulk|intr"},
        {"usb_request_type", "Unknown", "Standard|Class|Vendor"},
        {"usb_recipient", "Unknown", "Device|Interface|Endpoint"},
        {"usb_feature", "UNKNOWN", "Self Powered|Remote Wakeup|48=U1 Enable|U2 Enable|LTM Enable"},
        {"usb_test", "UNKNOWN", "1=TEST_J|TEST_K|TEST_SE0_NAK|TEST_PACKET|TEST_FORCE_EN"},
        {"usb_descriptor", "UNKNOWN",
         "1=Device|Configuration|String|Interface|Endpoint|Device Qualifier|Other Speed Config|Interface Power|OTG|Debug|"
         "Interface Association|15=BOS|Device Capability|0x24=Pipe Usage|0x30=SS Endpoint Companion|"
         "SSP Isochronous Endpoint Companion"},
    };
    // clang-format on
    return {kCases, kTables};
}

}  // namespace traceevt
