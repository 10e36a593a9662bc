// ATA's registers and subcommands, and libata's own flags, which have kept their bits since these events came.
#include "print/decoders/decoder.hpp"

namespace traceevt {

Decoders ata_decoders() {
    // clang-format off
    static constexpr DecoderCase kCases[] = {
        {"libata_trace_parse_status(v)", "",
         "{{ {v[7];/BUSY }{v[6];/DRDY }{v[5];/DF }{v[4];/DSC }{v[3];/DRQ }{v[2];/CORR }{v[1];/SENSE }{v[0];/ERR }}}"},
        {"libata_trace_parse_host_stat(v)", "", "{{ {v[2];/INTR }{v[1];/ERR }{v[0];/ACTIVE }}}"},
        {"libata_trace_parse_eh_action(v)", "v", "{v;x}{{ {v[0];/REVALIDATE }{v[2:1];/RESET }{v[3];/ENABLE_LINK }{v[5];/PARK }}}"},
        {"", "", "0"},
        {"libata_trace_parse_eh_err_mask(v)", "v",
         "{v;x}{{ {v[0];/DEV }{v[1];/HSM }{v[2];/TIMEOUT }{v[3];/MEDIA }{v[4];/ATA_BUS }{v[5];/HOST_BUS }{v[6];/SYSTEM }"
         "{v[7];/INVALID }{v[8];/OTHER }{v[9];/NODEV_HINT }{v[10];/NCQ }}}"},
        {"", "", "0"},
        {"libata_trace_parse_qc_flags(v)", "v[31:0]",
         "{v[31:0];x}{{ {v[0];/ACTIVE }{v[1];/DMAMAP }{v[3];/IO }{v[4];/RESULT_TF }{v[5];/CLEAR_EXCL }{v[6];/QUIET }"
         "{v[7];/RETRY }{v[16];/FAILED }{v[17];/SENSE_VALID }{v[18];/EH_SCHEDULED }}}"},
        {"", "", "0"},
        {"libata_trace_parse_tf_flags(v)", "v",
         "{v;x}{{ {v[0];/LBA48 }{v[1];/ISADDR }{v[2];/DEV }{v[3];/WRITE }{v[4];/LBA }{v[5];/FUA }{v[6];/POLL }}}"},
        {"", "", "0"},

        // The command, its feature, and the high byte of its count.
        {"libata_trace_parse_subcmd(c, f, n)", "c == 0x4a", "{f == 0;/ REPORT_ZONES}"},
        {"", "c == 0x63", "{f;@ata_queued}"},
        {"", "c == 0x64", "{n & 0x5f;@ata_send}"},
        {"", "c == 0x65", "{n & 0x5f;@ata_receive}"},
        {"", "c == 0x9f", "{f;@ata_zone}"},
        {"", "", ""},
    };
    static constexpr NameTable kTables[] = {
        {"ata_queued", "", " ABORT_QUEUE|5= SET_FEATURES| ZERO_EXT| ZAC_MGMT_OUT"},
        {"ata_send", "", " DATASET_MANAGEMENT|2= WRITE_LOG_DMA_EXT"},
        {"ata_receive", "", "1= READ_LOG_DMA_EXT| ZAC_MGMT_IN"},
        {"ata_zone", "", "1= CLOSE_ZONE| FINISH_ZONE| OPEN_ZONE| RESET_WRITE_POINTER"},
    };
    // clang-format on
    return {kCases, kTables};
}

}  // namespace traceevt
