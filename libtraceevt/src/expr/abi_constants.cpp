#include "base/strings.hpp"
#include "expr/kernel_names.hpp"

namespace traceevt {
namespace {

/// An enum as C writes it: each name has the value after the one before, unless it states its own.
struct Enum {
    std::string_view prefix;
    std::string_view names;
    std::string_view suffix;
};

// clang-format off
constexpr Enum kEnums[] = {
    {"", "false true"},
    {"DUMP_PREFIX_", "NONE ADDRESS OFFSET"},
    {"", "HI TIMER NET_TX NET_RX BLOCK IRQ_POLL BLOCK_IOPOLL=5 TASKLET SCHED HRTIMER RCU", "_SOFTIRQ"},
    {"HRTIMER_", "NORESTART RESTART"},
    {"HRTIMER_MODE_", "ABS REL PINNED ABS_PINNED=2 REL_PINNED SOFT ABS_SOFT=4 REL_SOFT ABS_PINNED_SOFT REL_PINNED_SOFT "
                      "HARD ABS_HARD=8 REL_HARD ABS_PINNED_HARD REL_PINNED_HARD"},
    {"IRQ_", "NONE HANDLED WAKE_THREAD"},
    {"ALARM_", "REALTIME BOOTTIME"},
    {"TLB_", "FLUSH_ON_TASK_SWITCH REMOTE_SHOOTDOWN LOCAL_SHOOTDOWN LOCAL_MM_SHOOTDOWN REMOTE_SEND_IPI"},
    {"WB_SYNC_", "NONE ALL"},
    {"WB_REASON_", "BACKGROUND VMSCAN TRY_TO_FREE_PAGES=1 SYNC PERIODIC"},
    {"PM_QOS_", "ADD UPDATE REMOVE", "_REQ"},
    {"DMA_", "BIDIRECTIONAL TO_DEVICE FROM_DEVICE NONE"},
    {"IOPRIO_CLASS_", "NONE RT BE IDLE INVALID=7"},
    {"TCP_", "ESTABLISHED=1 SYN_SENT SYN_RECV FIN_WAIT1 FIN_WAIT2 TIME_WAIT CLOSE CLOSE_WAIT LAST_ACK LISTEN CLOSING "
             "NEW_SYN_RECV"},
    {"TCP_CA_", "Open Disorder CWR Recovery Loss"},
    {"SS_", "FREE UNCONNECTED CONNECTING CONNECTED DISCONNECTING"},
    {"IPPROTO_", "IP ICMP IGMP IPIP=4 TCP=6 UDP=17 DCCP=33 IPV6=41 GRE=47 ESP=50 AH SCTP=132 UDPLITE=136 RAW=255 "
                 "MPTCP=262"},
    {"XDP_", "ABORTED DROP PASS TX REDIRECT"},
    {"SCSI_PROT_", "NORMAL READ_INSERT WRITE_STRIP READ_STRIP WRITE_INSERT READ_PASS WRITE_PASS"},
    {"DID_", "OK NO_CONNECT BUS_BUSY TIME_OUT BAD_TARGET ABORT PARITY ERROR RESET BAD_INTR PASSTHROUGH SOFT_ERROR "
             "IMM_RETRY REQUEUE TRANSPORT_DISRUPTED TRANSPORT_FAILFAST"},
    {"SAM_STAT_", "GOOD CHECK_CONDITION=2 CONDITION_MET=4 BUSY=8 INTERMEDIATE=0x10 INTERMEDIATE_CONDITION_MET=0x14 "
                  "RESERVATION_CONFLICT=0x18 COMMAND_TERMINATED=0x22 TASK_SET_FULL=0x28 ACA_ACTIVE=0x30 TASK_ABORTED=0x40"},
    {"", "COMMAND_COMPLETE EXTENDED_MESSAGE SAVE_POINTERS RESTORE_POINTERS DISCONNECT INITIATOR_ERROR ABORT_TASK_SET "
         "MESSAGE_REJECT"},
    {"NFS_", "UNSTABLE DATA_SYNC FILE_SYNC OK=0"},
    {"NFSERR_", "PERM=1 NOENT IO=5 NXIO EAGAIN=11 ACCES=13 EXIST=17 XDEV NODEV NOTDIR ISDIR INVAL FBIG=27 NOSPC ROFS=30 "
                "MLINK OPNOTSUPP=45 NAMETOOLONG=63 NOTEMPTY=66 DQUOT=69 STALE REMOTE WFLUSH=99 BADHANDLE=10001 "
                "NOT_SYNC BAD_COOKIE NOTSUPP TOOSMALL SERVERFAULT BADTYPE JUKEBOX"},
    {"NFS4", "_OK"},
    {"NFS4ERR_", "PERM=1 NOENT IO=5 NXIO ACCESS=13 EXIST=17 XDEV NOTDIR=20 ISDIR INVAL FBIG=27 NOSPC ROFS=30 MLINK "
                 "NAMETOOLONG=63 NOTEMPTY=66 DQUOT=69 STALE BADHANDLE=10001 BAD_COOKIE=10003 NOTSUPP TOOSMALL "
                 "SERVERFAULT BADTYPE DELAY SAME DENIED EXPIRED LOCKED GRACE FHEXPIRED SHARE_DENIED WRONGSEC "
                 "CLID_INUSE RESOURCE MOVED NOFILEHANDLE MINOR_VERS_MISMATCH STALE_CLIENTID STALE_STATEID OLD_STATEID "
                 "BAD_STATEID BAD_SEQID NOT_SAME LOCK_RANGE SYMLINK RESTOREFH LEASE_MOVED ATTRNOTSUPP NO_GRACE "
                 "RECLAIM_BAD RECLAIM_CONFLICT BADXDR LOCKS_HELD OPENMODE BADOWNER BADCHAR BADNAME BAD_RANGE "
                 "LOCK_NOTSUPP OP_ILLEGAL DEADLOCK FILE_OPEN ADMIN_REVOKED CB_PATH_DOWN BADIOMODE BADLAYOUT "
                 "BAD_SESSION_DIGEST BADSESSION BADSLOT COMPLETE_ALREADY CONN_NOT_BOUND_TO_SESSION "
                 "DELEG_ALREADY_WANTED BACK_CHAN_BUSY LAYOUTTRYLATER LAYOUTUNAVAILABLE NOMATCHING_LAYOUT "
                 "RECALLCONFLICT UNKNOWN_LAYOUTTYPE SEQ_MISORDERED SEQUENCE_POS REQ_TOO_BIG REP_TOO_BIG "
                 "REP_TOO_BIG_TO_CACHE RETRY_UNCACHED_REP UNSAFE_COMPOUND TOO_MANY_OPS OP_NOT_IN_SESSION "
                 "HASH_ALG_UNSUPP CLIENTID_BUSY=10074 PNFS_IO_HOLE SEQ_FALSE_RETRY BAD_HIGH_SLOT DEADSESSION "
                 "ENCR_ALG_UNSUPP PNFS_NO_LAYOUT NOT_ONLY_OP WRONG_CRED WRONG_TYPE DIRDELEG_UNAVAIL REJECT_DELEG "
                 "RETURNCONFLICT DELEG_REVOKED PARTNER_NOTSUPP PARTNER_NO_AUTH UNION_NOTSUPP OFFLOAD_DENIED WRONG_LFS "
                 "BADLABEL OFFLOAD_NO_REQS NOXATTR XATTR2BIG"},
    {"IOMODE_", "READ=1 RW ANY"},
    {"NFS", "3_WRITEVERFSIZE=8 4_VERIFIER_SIZE=8"},
    {"RCA4_TYPE_MASK_", "RDATA_DLG WDATA_DLG DIR_DLG FILE_LAYOUT BLK_LAYOUT OBJ_LAYOUT_MIN=8 OBJ_LAYOUT_MAX "
                        "OTHER_LAYOUT_MIN=12 OTHER_LAYOUT_MAX=15"},
    {"VMXERR_", "VMLAUNCH_NONCLEAR_VMCS=4 VMRESUME_NONLAUNCHED_VMCS VMRESUME_AFTER_VMXOFF ENTRY_INVALID_CONTROL_FIELD "
                "ENTRY_INVALID_HOST_STATE_FIELD ENTRY_EVENTS_BLOCKED_BY_MOV_SS=26"},
    {"NVME_AER_", "ERROR SMART NOTICE CSS=6 VS"},
    {"NVME_AER_NOTICE_", "NS_CHANGED FW_ACT_STARTING ANA=3 DISC_CHANGED=0xf0"},
    {"nvme_fabrics_", "type_property_set type_connect type_property_get=4 type_auth_send type_auth_receive command=0x7f"},
    {"nvme_cmd_", "flush write read write_uncor=4 compare write_zeroes=8 dsm verify=0xc resv_register resv_report "
                  "resv_acquire=0x11 io_mgmt_recv resv_release=0x15 zone_mgmt_send=0x79 zone_mgmt_recv zone_append=0x7d"},
    {"nvme_admin_", "delete_sq create_sq get_log_page delete_cq=4 create_cq identify abort_cmd=8 set_features get_features "
                    "async_event=0xc ns_mgmt activate_fw=0x10 download_fw dev_self_test=0x14 ns_attach keep_alive=0x18 "
                    "directive_send directive_recv virtual_mgmt=0x1c nvme_mi_send nvme_mi_recv dbbuf=0x7c format_nvm=0x80 "
                    "security_send security_recv sanitize_nvm=0x84 get_lba_status=0x86"},
    {"ATA_CMD_", "NOP CFA_REQ_EXT_ERR=0x3 DSM=0x6 DEV_RESET=0x8 REQ_SENSE_DATA=0xb RESTORE=0x10 PIO_READ=0x20 "
                 "READ_LONG=0x22 READ_LONG_ONCE PIO_READ_EXT READ_EXT READ_QUEUED READ_NATIVE_MAX_EXT "
                 "READ_MULTI_EXT=0x29 READ_STREAM_DMA_EXT READ_STREAM_EXT READ_LOG_EXT=0x2f PIO_WRITE "
                 "WRITE_LONG=0x32 WRITE_LONG_ONCE PIO_WRITE_EXT WRITE_EXT WRITE_QUEUED SET_MAX_EXT CFA_WRITE_NE "
                 "WRITE_MULTI_EXT WRITE_STREAM_DMA_EXT WRITE_STREAM_EXT WRITE_FUA_EXT=0x3d WRITE_QUEUED_FUA_EXT "
                 "WRITE_LOG_EXT VERIFY VERIFY_EXT=0x42 WRITE_UNCORR_EXT=0x45 READ_LOG_DMA_EXT=0x47 ZAC_MGMT_IN=0x4a "
                 "CONFIG_STREAM=0x51 WRITE_LOG_DMA_EXT=0x57 TRUSTED_NONDATA=0x5b TRUSTED_RCV TRUSTED_RCV_DMA "
                 "TRUSTED_SND TRUSTED_SND_DMA FPDMA_READ FPDMA_WRITE NCQ_NON_DATA=0x63 FPDMA_SEND FPDMA_RECV "
                 "CFA_TRANS_SECT=0x87 EDD=0x90 INIT_DEV_PARAMS DOWNLOAD_MICRO DOWNLOAD_MICRO_DMA ZAC_MGMT_OUT=0x9f "
                 "PACKET ID_ATAPI SERVICE SMART=0xb0 CONF_OVERLAY SANITIZE_DEVICE=0xb4 CFA_ERASE=0xc0 "
                 "READ_MULTI=0xc4 WRITE_MULTI SET_MULTI READ=0xc8 WRITE=0xca CFA_WRITE_MULT_NE=0xcd "
                 "WRITE_MULTI_FUA_EXT CHK_MED_CRD_TYP=0xd1 MEDIA_LOCK=0xde MEDIA_UNLOCK STANDBYNOW1 IDLEIMMEDIATE "
                 "STANDBY IDLE PMP_READ CHK_POWER SLEEP FLUSH PMP_WRITE PMP_READ_DMA FLUSH_EXT PMP_WRITE_DMA ID_ATA "
                 "SET_FEATURES=0xef SEC_SET_PASS=0xf1 SEC_UNLOCK SEC_ERASE_PREP SEC_ERASE_UNIT SEC_FREEZE_LOCK "
                 "SEC_DISABLE_PASS READ_NATIVE_MAX=0xf8 SET_MAX"},
};

constexpr Enum kSettledEnums[] = {
    {"ATA_DEV_", "UNKNOWN ATA ATA_UNSUP ATAPI ATAPI_UNSUP PMP PMP_UNSUP SEMB SEMB_UNSUP ZAC ZAC_UNSUP NONE"},
    {"HSM_", "ST_IDLE ST_FIRST ST ST_LAST ST_ERR"},
    {"SCSI_MLQUEUE_", "HOST_BUSY=0x1055 DEVICE_BUSY EH_RETRY TARGET_BUSY"},
    {"APICV_INHIBIT_REASON_", "DISABLED HYPERV ABSENT BLOCKIRQ PHYSICAL_ID_ALIASED APIC_ID_MODIFIED APIC_BASE_MODIFIED NESTED "
                              "IRQWIN PIT_REINJ SEV LOGICAL_ID_ALIASED PHYSICAL_ID_TOO_BIG"},
};

/// They became sets of flags when this one was added.
constexpr std::string_view kNewestProtocol = "ATA_PROT_NCQ_NODATA";
constexpr Enum kProtocols[] = {
    {"ATA_PROT_", "NODATA PIO DMA NCQ_NODATA=4 NCQ=6 UNKNOWN=255"},
    {"ATAPI_PROT_", "NODATA=8 PIO DMA"},
};
// clang-format on

std::optional<std::int64_t> constant_in(std::span<const Enum> enums, std::string_view name) {
    for (const Enum& group : enums) {
        std::string_view wanted = name;
        if (!take_prefix(wanted, group.prefix) || !wanted.ends_with(group.suffix)) continue;
        wanted.remove_suffix(group.suffix.size());
        std::uint64_t value = 0;
        for (std::string_view rest = group.names; !rest.empty(); ++value) {
            std::string_view entry = take_until(rest, ' ');
            const std::string_view listed = take_until(entry, '=');
            if (!entry.empty()) value = parse_c_integer(entry).value_or(0);
            if (listed == wanted) return value;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::int64_t> abi_constant(std::string_view name) {
    return constant_in(kEnums, name);
}

std::optional<std::int64_t> settled_constant(std::string_view name, const EventType& type) {
    const std::optional<std::int64_t> value = constant_in(kSettledEnums, name);
    return value || !type.print_format().contains(kNewestProtocol) ? value : constant_in(kProtocols, name);
}

}  // namespace traceevt
