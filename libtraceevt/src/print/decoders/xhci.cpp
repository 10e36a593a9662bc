// USB host controllers. The bits are those of the xHCI specification, chapters 5 and 6.
#include "print/decoders/decoder.hpp"

namespace traceevt {

Decoders xhci_decoders() {
    // clang-format off
    static constexpr DecoderCase kCases[] = {
        {"xhci_ring_type_string(t)", "", "{t;@xhci_ring}"},

        // A TRB is four words. The last has its type.
        {"xhci_decode_trb(a, b, c, d)", "d[15:10] == 1 || d[15:10] == 7 || d[15:10] == 8",
         "{__xhci_buffer(a, b, c, d);s} flags {d[9];/B/b}:{__xhci_data_flags(d);s}"},
        {"", "d[15:10] == 2",
         "bRequestType {a[7:0];02x} bRequest {a[15:8];02x} wValue {a[31:16];04x} wIndex {b[15:0];04x} wLength {b[31:16]} "
         "length {c[16:0]} TD size {c[21:17]} intr {c[31:22]} type 'Setup Stage' flags {d[6];/I/i}:{d[5];/I/i}:{d[0];/C/c}"},
        {"", "d[15:10] == 3", "{__xhci_buffer(a, b, c, d);s} flags {__xhci_data_flags(d);s}"},
        {"", "d[15:10] == 4", "{__xhci_buffer(a, b, c, d);s} flags {d[5];/I/i}:{d[4];/C/c}:{d[1];/E/e}:{d[0];/C/c}"},
        {"", "d[15:10] == 5",
         "Buffer {b;08x}{a;08x} length {c[16:0]} TD size/TBC {c[21:17]} intr {c[31:22]} type 'Isoch' TBC {d[8:7]} "
         "TLBPC {d[19:16]} frame_id {d[30:20]} flags {d[31];/S/s}:{d[9];/B/b}:{__xhci_data_flags(d);s}"},
        {"", "d[15:10] == 6",
         "LINK {b;08x}{a;08x} intr {c[31:22]} type 'Link' flags {d[5];/I/i}:{d[4];/C/c}:{d[1];/T/t}:{d[0];/C/c}"},
        {"", "d[15:10] >= 9 && d[15:10] <= 23", "{d[15:10];@xhci_trb}: {__xhci_command(a, b, c, d, d[15:10]);s}{d[0];/C/c}"},
        {"", "d[15:10] >= 32 && d[15:10] <= 39",
         "TRB {b;08x}{a;08x} status '{c[31:24];@xhci_completion}' len {c[23:0]} slot {d[31:24]} ep {d[20:16]} "
         "type '{d[15:10];@xhci_trb}' flags {d[2];/E/e}:{d[0];/C/c}"},
        {"", "", "type '{d[15:10];@xhci_trb}' -> raw {a;08x} {b;08x} {c;08x} {d;08x}"},
        {"__xhci_buffer(a, b, c, d)", "",
         "Buffer {b;08x}{a;08x} length {c[16:0]} TD size {c[21:17]} intr {c[31:22]} type '{d[15:10];@xhci_trb}'"},
        {"__xhci_data_flags(d)", "", "{d[6];/I/i}:{d[5];/I/i}:{d[4];/C/c}:{d[3];/S/s}:{d[2];/I/i}:{d[1];/E/e}:{d[0];/C/c}"},
        {"__xhci_command(a, b, c, d, t)", "t == 10 || t == 17 || t == 19", "slot {d[31:24]} flags "},
        {"", "t == 11", "ctx {b;08x}{a;08x} slot {d[31:24]} flags {d[9];/B/b}:"},
        {"", "t == 12", "ctx {b;08x}{a;08x} slot {d[31:24]} flags {d[9];/D/d}:"},
        {"", "t == 13", "ctx {b;08x}{a;08x} slot {d[31:24]} flags "},
        {"", "t == 14", "ctx {b;08x}{a;08x} slot {d[31:24]} ep {d[20:16]} flags {d[9];/T/t}:"},
        {"", "t == 15", "slot {d[31:24]} sp {d[23]} ep {d[20:16]} flags "},
        {"", "t == 16", "deq {b;08x}{a;08x} stream {c[31:16]} slot {d[31:24]} ep {d[20:16]} flags "},
        {"", "t == 18", "event {b;08x}{a;08x} vf intr {c[31:22]} vf id {d[23:16]} flags "},
        {"", "t == 20", "belt {d[27:16]} flags "},
        {"", "t == 21", "ctx {b;08x}{a;08x} slot {d[31:24]} speed {d[19:16]} flags "},
        {"", "t == 22", "info {c;08x}{b;08x}{a[31:5] << 5;08x} pkt type {a[4:0]} roothub port {d[31:24]} flags "},
        {"", "", "flags "},

        {"xhci_decode_slot_context(a, b, c, d)", "",
         "RS {a[19:0];05x} {a[23:20];@xhci_speed}{a[25];/ multi-TT}{a[26];/ Hub} Ctx Entries {a[31:27]} MEL {b[15:0]} us "
         "Port# {b[23:16]}/{b[31:24]} [TT Slot {c[7:0]} Port# {c[15:8]} TTT {c[17:16]} Intr {c[31:22]}] Addr {d[7:0]} "
         "State {d[31:27];@xhci_slot_state}"},
        {"xhci_decode_ep_context(a, b, q, t)", "",
         "State {a[2:0];@xhci_endpoint_state} mult {a[9:8] + 1} max P. Streams {a[14:10]} {a[15];/LSA }"
         "interval {(int)(125 << a[20:16]);d} us max ESIT payload {a[31:24] << 16 | t[31:16]} CErr {b[2:1]} "
         "Type {b[5:3];@xhci_endpoint_type} {b[7];/HID}burst {b[15:8]} maxp {b[31:16]} deq {q;016x} avg trb len {t[15:0]}"},
        {"xhci_decode_ctrl_ctx(d, a)", "d", "Drop:{__endpoints(d);s}, {__xhci_added(a);s}"},
        {"", "", "{__xhci_added(a);s}"},
        {"__xhci_added(a)", "a", "Add:{a[0];/ slot}{a[1];/ ep0}{__endpoints(a[31:2] << 2);s}"},
        {"", "", ""},

        {"xhci_decode_portsc(v)", "v == 0xffffffff", "0xffffffff "},
        {"", "",
         "0x{v;08x} Speed={v[13:10]} Link={v[8:5];@xhci_link} {v[0];/CCS }{v[3];/OCA }{v[24];/CAS }{v[30];/DR }"
         "{v[9];/PP }{v[25];/WCE }{v[26];/WDE }{v[27];/WOE }{v[16];/LWS }{v[4];/PR }{v[31];/WPR }{v[1];/PED }"
         "{v[17];/CSC }{v[18];/PEC }{v[19];/WRC }{v[20];/OCC }{v[21];/PRC }{v[22];/PLC }{v[23];/CEC }"},

        {"xhci_decode_doorbell(s, d)", "s == 0", "Command Ring {(int)d;d}"},
        // The kernel writes this over the start of its own text. This is what it means to print.
        {"", "d[31:16]", "Slot {s} {__xhci_target(d[7:0]);s} Stream {d[31:16]}"},
        {"", "", "Slot {s} {__xhci_target(d[7:0]);s}"},
        {"__xhci_target(e)", "e > 0 && e < 32", "ep{e[7:1]}{e[0];/in/out}"},
        {"", "", "{e < 248;/Reserved/Vendor Defined} {e}"},
    };
    static constexpr NameTable kTables[] = {
        {"xhci_ring", "UNKNOWN", "CTRL|ISOC|BULK|INTR|STREAM|CMD|EVENT"},
        {"xhci_trb", "UNKNOWN",
         "1=Normal|Setup Stage|Data Stage|Status Stage|Isoch|Link|Event Data|No-Op|Enable Slot Command|"
         "Disable Slot Command|Address Device Command|Configure Endpoint Command|Evaluate Context Command|"
         "Reset Endpoint Command|Stop Ring Command|Set TR Dequeue Pointer Command|Reset Device Command|"
         "Force Event Command|Negotiate Bandwidth Command|Set Latency Tolerance Value Command|"
         "Get Port Bandwidth Command|Force Header Command|No-Op Command|32=Transfer Event|Command Completion Event|"
         "Port Status Change Event|Bandwidth Request Event|Doorbell Event|Host Controller Event|"
         "Device Notification Event|MFINDEX Wrap Event|48=NEC Command Completion Event|NET Get Firmware Revision Command"},
        {"xhci_completion", "Unknown!!",
         "Invalid|Success|Data Buffer Error|Babble Detected|USB Transaction Error|TRB Error|Stall Error|Resource Error|"
         "Bandwidth Error|No Slots Available Error|Invalid Stream Type Error|Slot Not Enabled Error|"
         "Endpoint Not Enabled Error|Short Packet|Ring Underrun|Ring Overrun|VF Event Ring Full Error|Parameter Error|"
         "Bandwidth Overrun Error|Context State Error|No Ping Response Error|Event Ring Full Error|"
         "Incompatible Device Error|Missed Service Error|Command Ring Stopped|Command Aborted|Stopped|"
         "Stopped - Length Invalid|Stopped - Short Packet|Max Exit Latency Too Large Error|31=Isoch Buffer Overrun|"
         "Event Lost Error|Undefined Error|Invalid Stream ID Error|Secondary Bandwidth Error|Split Transaction Error"},
        {"xhci_speed", "UNKNOWN speed", "1=full-speed|low-speed|high-speed|super-speed|super-speed plus"},
        {"xhci_slot_state", "reserved", "enabled/disabled|default|addressed|configured"},
        {"xhci_endpoint_state", "INVALID", "disabled|running|halted|stopped|error"},
        {"xhci_endpoint_type", "INVALID", "1=Isoc OUT|Bulk OUT|Int OUT|Ctrl|Isoc IN|Bulk IN|Int IN"},
        {"xhci_link", "Unknown",
         "U0|U1|U2|U3|Disabled|RxDetect|Inactive|Polling|Recovery|Hot Reset|Compliance mode|Test mode|15=Resume"},
    };
    // clang-format on
    return {kCases, kTables};
}

}  // namespace traceevt
