// Memory errors as UEFI's CPER records have them, and the page requests of Intel's IOMMU.
#include "print/decoders/decoder.hpp"

namespace traceevt {

Decoders memory_decoders() {
    // clang-format off
    static constexpr DecoderCase kCases[] = {
        // Deferred errors came between the others in Linux 4.6.
        {"mc_event_error_type(v)", "v < 2", "{v;/Uncorrected/Corrected}"},
        {"", "", "{__is_since(4, 6, v) ? v : v + 1;@edac_severity}"},
        {"cper_severity_str(v)", "", "{v;@cper_severity}"},
        {"cper_mem_err_type_str(v)", "", "{v;@cper_type}"},

        // The first word says which of the others count. Only x86 logs this event.
        {"cper_mem_err_unpack(m)", "",
         "{__cper(m[3], \"node\", m[79:64]);s}{__cper(m[4], \"card\", m[95:80]);s}{__cper(m[5], \"module\", m[111:96]);s}"
         "{__cper(m[15], \"rank\", m[399:384]);s}{__cper(m[6], \"bank\", m[127:112]);s}"
         "{__cper(m[19], \"bank_group\", m[127:120]);s}{__cper(m[20], \"bank_address\", m[119:112]);s}"
         "{__cper(m[7], \"device\", m[143:128]);s}"
         "{__cper(m[8] || m[18], \"row\", m[159:144] | (m[18] ? m[433:432] << 16 : 0));s}"
         "{__cper(m[9], \"column\", m[175:160]);s}{__cper(m[10], \"bit_position\", m[191:176]);s}"
         "{__cper_id(m[11], \"requestor\", m[255:192]);s}{__cper_id(m[12], \"responder\", m[319:256]);s}"
         "{__cper_id(m[13], \"target\", m[383:320]);s}{__cper(m[21], \"chip_id\", m[439:437]);s}"
         "{__cper_module(m[17], m[431:416]);s}"},
        {"__cper(k, w, v)", "k", "{w;s}:{v} "},
        {"", "", ""},
        {"__cper_id(k, w, v)", "k", "{w;s}_id:0x{v;016x} "},
        {"", "", ""},
        // The kernel looks the handle up in the machine's DMI table, which no trace holds.
        {"__cper_module(k, h)", "k", "DIMM location: ?(0x{h;x}) "},
        {"", "", ""},

        {"decode_prq_descriptor(a, b, c, d)", "a[9]", "{__prq(a, b);s} private=0x{c;x}/0x{d;x}\n"},
        {"", "", "{__prq(a, b);s}"},
        {"__prq(a, b)", "",
         "rid=0x{a[31:16];x} addr=0x{b[63:12];x} {b[0];/r/-}{b[1];/w/-}{a[52];/x/-}{a[53];/p/-}{b[2];/l/-} "
         "pasid=0x{a[51:32];x} index=0x{b[11:3];x}"},
    };
    static constexpr NameTable kTables[] = {
        {"edac_severity", "Info", "2=Deferred|Fatal"},
        {"cper_severity", "unknown", "recoverable|fatal|corrected|info"},
        {"cper_type", "unknown",
         "1=no error|single-bit ECC|multi-bit ECC|single-symbol chipkill ECC|multi-symbol chipkill ECC|master abort|"
         "target abort|parity error|watchdog timeout|invalid address|mirror Broken|memory sparing|scrub corrected error|"
         "scrub uncorrected error|physical memory map-out event"},
    };
    // clang-format on
    return {kCases, kTables};
}

}  // namespace traceevt
