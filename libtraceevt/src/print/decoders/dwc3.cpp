// The DesignWare USB 3 device controller.
#include "print/decoders/decoder.hpp"

namespace traceevt {

Decoders dwc3_decoders() {
    // clang-format off
    static constexpr DecoderCase kCases[] = {
        {"dwc3_mode_string(v)", "", "{v;@dwc3_mode}"},
        {"dwc3_gadget_ep_cmd_string(c)", "", "{c[7:0];@dwc3_endpoint_command}"},
        {"dwc3_gadget_generic_cmd_string(c)", "", "{c[7:0];@dwc3_command}"},
        {"dwc3_ep_cmd_status_string(s)", "", "{(s64)(int)s;@dwc3_endpoint_status}"},
        {"dwc3_gadget_generic_cmd_status_string(s)", "", "{(s64)(int)s;@dwc3_status}"},
        {"dwc3_trb_type_string(t)", "", "{t >> 4;@dwc3_trb}"},
        {"dwc3_gadget_link_string(s)", "", "{s;@dwc3_link}"},
        {"dwc3_decode_ctrl(t, r, v, i, n)", "", "{usb_decode_ctrl(t, r, v, i, n);s}"},

        // An event, and the state of endpoint 0.
        {"dwc3_decode_event(e, z)", "!e[0]", "ep{e[5:2]}{e[1];/in/out}: {__dwc3_endpoint_event(e, z, e[9:6], e[5:2] == 0);s}"},
        {"", "e[11:8] == 5 || e[11:8] == 8 || e[11:8] > 11", "UNKNOWN"},
        {"", "", "{e[11:8];@dwc3_event} [{e[19:16];@dwc3_link}]"},
        {"__dwc3_endpoint_event(e, z, t, c)", "t == 1 && c", "{__dwc3_complete(e);s} [{z;@dwc3_phase}]"},
        {"", "t == 1", "{__dwc3_complete(e);s}"},
        {"", "t == 2", "Transfer In Progress [{e[31:16];08x}] ({e[13];/S/s}{e[14];/I/i}{e[15];/M/m})"},
        {"", "t == 3",
         "Transfer Not Ready [{e[31:16];08x}] ({e[15];//Not }Active){c && e[13:12] == 1;/ [Data Phase]}"
         "{c && e[13:12] == 2;/ [Status Phase]}"},
        {"", "t == 4", "FIFO"},
        {"", "t == 6 && e[15:12] == 1", " Stream {e[31:16]} Found"},
        {"", "t == 6", " Stream Not Found"},
        {"", "", "{t == 7;/Endpoint Command Complete/UNKNOWN}"},
        {"__dwc3_complete(e)", "", "Transfer Complete ({e[13];/S/s}{e[14];/I/i}{e[15];/L/l})"},
    };
    static constexpr NameTable kTables[] = {
        {"dwc3_mode", "UNKNOWN", "1=host|device|otg"},
        {"dwc3_endpoint_command", "UNKNOWN command",
         "1=Set Endpoint Configuration|Set Endpoint Transfer Resource|Get Endpoint State|Set Stall|Clear Stall|"
         "Start Transfer|Update Transfer|End Transfer|Start New Configuration"},
        {"dwc3_command", "UNKNOWN",
         "1=Set LMP|Set Periodic Parameters|Transmit Function Wake Device Notification|"
         "Set Scratchpad Buffer Array Address Lo|Set Scratchpad Buffer Array Address Hi|7=Device Notification|"
         "9=Selected FIFO Flush|All FIFO Flush|12=Set Endpoint NRDY|Set Endpoint Prime|16=Run SoC Bus Loopback Test"},
        {"dwc3_endpoint_status", "UNKNOWN", "Successful|No Resource|Bus Expiry|-110=Timed Out"},
        {"dwc3_status", "UNKNOWN", "Successful|Error|-110=Timed Out"},
        {"dwc3_trb", "UNKNOWN", "1=normal|setup|status2|status3|data|isoc-first|isoc|link"},
        {"dwc3_phase", "UNKNOWN", "Unconnected|Setup Phase|Data Phase|Status Phase"},
        {"dwc3_event", "UNKNOWN",
         "Disconnect:|Reset|Connection Done|Link Change|WakeUp|6=Suspend|Start-Of-Frame|9=Erratic Error|Command Complete|"
         "Overflow"},
        {"dwc3_link", "UNKNOWN link state",
         "U0|U1|U2|U3|SS.Disabled|RX.Detect|SS.Inactive|Polling|Recovery|Hot Reset|Compliance|Loopback|14=Reset|Resume"},
    };
    // clang-format on
    return {kCases, kTables};
}

}  // namespace traceevt
