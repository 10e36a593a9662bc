// NVMe commands. `c` is their words 10 to 15, whose bits are those of the NVM Express specifications.
#include "print/decoders/decoder.hpp"

namespace traceevt {

Decoders nvme_decoders() {
    // clang-format off
    static constexpr DecoderCase kCases[] = {
        {"nvme_trace_parse_admin_cmd(o, c)", "o == 0x00", "sqid={c[15:0]}"},
        {"", "o == 0x01", "sqid={c[15:0]}, qsize={c[31:16]}, sq_flags=0x{c[47:32];x}, cqid={c[63:48]}"},
        {"", "o == 0x04", "cqid={c[15:0]}"},
        {"", "o == 0x05", "cqid={c[15:0]}, qsize={c[31:16]}, cq_flags=0x{c[47:32];x}, irq_vector={c[63:48]}"},
        {"", "o == 0x06", "cns={c[7:0]}, ctrlid={c[31:16]}"},
        // The standard has the save bit at 31, and the kernel prints bit 27.
        {"", "o == 0x09", "fid=0x{c[7:0];x}, sv=0x{c[27] << 3;x}, cdw11=0x{c[63:32];x}"},
        {"", "o == 0x0a", "fid=0x{c[7:0];x}, sel=0x{c[10:8];x}, cdw11=0x{c[63:32];x}"},
        {"", "o == 0x80", "lbaf={c[13:12] << 4 | c[3:0]}, mset={c[4]}, pi={c[7:5]}, pil={c[8]}, ses={c[11:9]}"},
        {"", "o == 0x86", "slba=0x{c[63:0];x}, mndw=0x{c[95:64];x}, rl=0x{c[111:96];x}, atype={c[127:120]}"},
        {"", "", "cdw10={__print_hex(c, 24);s}"},

        {"nvme_trace_parse_nvm_cmd(o, c)", "o == 0x01 || o == 0x02 || o == 0x08 || o == 0x7d",
         "slba={c[63:0]}, len={c[79:64]}, ctrl=0x{c[95:80];x}, dsmgmt={c[127:96]}, reftag={c[159:128]}"},
        {"", "o == 0x09", "nr={c[31:0]}, attributes={c[63:32]}"},
        {"", "o == 0x0d", "rrega={c[2:0]}:{c[2:0];@nvme_register}, iekey={c[3]}, ptpl={c[31:30]}"},
        {"", "o == 0x0e", "numd={c[31:0]}, eds={c[32]}"},
        {"", "o == 0x11", "racqa={c[2:0]}:{c[2:0];@nvme_acquire}, iekey={c[3]}, rtype={c[15:8]}:{c[15:8];@nvme_reservation}"},
        {"", "o == 0x15", "rrela={c[2:0]}:{c[2:0];@nvme_release}, iekey={c[3]}, rtype={c[15:8]}:{c[15:8];@nvme_reservation}"},
        {"", "o == 0x79", "slba={c[63:0]}, zsa={c[103:96]}:{c[103:96];@nvme_zone_action}, all={c[111:104]}"},
        {"", "o == 0x7a",
         "slba={c[63:0]}, numd={c[95:64]}, zra={c[103:96]}, zrasf={c[111:104]}:{c[111:104];@nvme_zone_list}, pr={c[119:112]}"},
        {"", "", "cdw10={__print_hex(c, 24);s}"},

        {"nvme_trace_parse_fabrics_cmd(t, c)", "t == 0", "attrib={c[7:0]}, ofst=0x{c[63:32];x}, value=0x{c[127:64];x}"},
        {"", "t == 1", "recfmt={c[15:0]}, qid={c[31:16]}, sqsize={c[47:32]}, cattr={c[55:48]}, kato={c[95:64]}"},
        {"", "t == 4", "attrib={c[7:0]}, ofst=0x{c[63:32];x}"},
        {"", "t == 5 || t == 6", "spsp0={c[15:8];02x}, spsp1={c[23:16];02x}, secp={c[31:24];02x}, {t == 5;/t/a}l={c[63:32]}"},
        {"", "", "specific={__print_hex(c, 24);s}"},
    };
    static constexpr NameTable kTables[] = {
        {"nvme_register", "reserved", "register|unregister|replace"},
        {"nvme_acquire", "reserved", "acquire|preempt|preempt and abort"},
        {"nvme_release", "reserved", "release|clear"},
        {"nvme_reservation", "reserved",
         "1=write exclusive|exclusive access|write exclusive registrants only|exclusive access registrants only|"
         "write exclusive all registrants|exclusive access all registrants"},
        {"nvme_zone_action", "reserved",
         "1=close zone|finish zone|open zone|reset zone|offline zone|0x10=set zone descriptor extension"},
        {"nvme_zone_list", "reserved",
         "list all zones|list the zones in the ZSE: Empty state|list the zones in the ZSIO: Implicitly Opened state|"
         "list the zones in the ZSEO: Explicitly Opened state|list the zones in the ZSC: Closed state|"
         "list the zones in the ZSF: Full state|list the zones in the ZSRO: Read Only state|"
         "list the zones in the ZSO: Offline state|9=list the zones that have the zone attribute"},
    };
    // clang-format on
    return {kCases, kTables};
}

}  // namespace traceevt
