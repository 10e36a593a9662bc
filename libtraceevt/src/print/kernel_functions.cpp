// Kernel functions that print formats call, each stated as an expression of the print format language.
#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "print/helpers.hpp"

namespace traceevt {
namespace {

struct Definition {
    std::string_view name;
    /// One letter for each. `_` stands for one that is not used.
    std::string_view parameters;
    std::string_view expression;
};

// clang-format off
constexpr Definition kDefinitions[] = {
    // Words for truth values.
    {"str_yes_no", "v", R"(v ? "yes" : "no")"},
    {"str_no_yes", "v", R"(v ? "no" : "yes")"},
    {"str_on_off", "v", R"(v ? "on" : "off")"},
    {"str_off_on", "v", R"(v ? "off" : "on")"},
    {"str_true_false", "v", R"(v ? "true" : "false")"},
    {"str_false_true", "v", R"(v ? "false" : "true")"},
    {"str_enable_disable", "v", R"(v ? "enable" : "disable")"},
    {"str_enabled_disabled", "v", R"(v ? "enabled" : "disabled")"},
    {"str_read_write", "v", R"(v ? "read" : "write")"},
    {"str_write_read", "v", R"(v ? "write" : "read")"},
    {"str_up_down", "v", R"(v ? "up" : "down")"},
    {"str_high_low", "v", R"(v ? "high" : "low")"},
    {"str_plural", "v", R"(v == 1 ? "" : "s")"},

    // Arithmetic. The length of a tick is not in the file.
    {"jiffies_to_msecs", "v", "v ? __needs_hz(v) : 0U"},
    {"jiffies_to_usecs", "v", "v ? __needs_hz(v) : 0U"},
    {"ktime_to_ns", "v", "(s64)v"},
    {"ktime_to_us", "v", "(s64)v / 1000"},
    {"ktime_to_ms", "v", "(s64)v / 1000000"},
    {"div_u64", "ab", "(u64)a / (u32)b"},
    {"div_s64", "ab", "(s64)a / (s32)b"},
    {"div64_u64", "ab", "(u64)a / (u64)b"},
    {"fls", "v", "(u32)v ? 32 - __builtin_clz(v) : 0"},
    {"fls64", "v", "v ? 64 - __builtin_clzll(v) : 0"},
    {"__ilog2_u32", "v", "fls(v) - 1"},
    {"__ilog2_u64", "v", "fls64(v) - 1"},
    {"__order_base_2", "v", "(unsigned long)v > 1 ? fls64((unsigned long)v - 1) : 0"},
    {"__little_16", "bi", "(((u8 *)b)[i] | ((u8 *)b)[i + 1] << 8)"},
    {"__big_16", "bi", "(((u8 *)b)[i] << 8 | ((u8 *)b)[i + 1])"},
    {"__big_32", "bi", "((u32)__big_16(b, i) << 16 | __big_16(b, i + 2))"},
    {"__big_64", "bi", "((u64)__big_32(b, i) << 32 | __big_32(b, i + 4))"},
    {"__le16_to_cpup", "b", "(u16)__little_16(b, 0)"},
    {"__le32_to_cpup", "b", "(u32)__little_16(b, 2) << 16 | __little_16(b, 0)"},
    {"__be16_to_cpup", "b", "(u16)__big_16(b, 0)"},
    {"__be32_to_cpup", "b", "__big_32(b, 0)"},
    {"get_unaligned_le16", "b", "__le16_to_cpup(b)"},
    {"get_unaligned_le32", "b", "__le32_to_cpup(b)"},
    {"get_unaligned_be16", "b", "__be16_to_cpup(b)"},
    {"get_unaligned_be32", "b", "__be32_to_cpup(b)"},
    {"is_writable_pte", "v", "(v & 2) != 0"},

    // Older names of the tracing macros.
    {"ftrace_print_hex_seq", "_bn", "__print_hex(b, n)"},
    {"trace_print_hex_seq", "_bnc", "c ? __print_hex_str(b, n) : __print_hex(b, n)"},
    {"trace_print_array_seq", "_bns", "__print_array(b, n, s)"},
    {"__print_u32_array", "bn", "__print_array(b, n, 4)"},
    {"trace_seq_putc", "_c", R"(trace_seq_printf(p, "%c", c))"},

    // Devices.
    {"jbd2_dev_to_name", "v", R"(__sprintf("%u:%u", (u32)v >> 20, v & 0xfffff))"},
    {"drm_rect_width", "r", "r->x2 - r->x1"},
    {"drm_rect_height", "r", "r->y2 - r->y1"},
    {"blk_op_str", "v", R"(v == 0 ? "READ" : v == 1 ? "WRITE" : v == 2 ? "FLUSH" : v == 3 ? "DISCARD" :
        v == 5 ? "SECURE_ERASE" : v == 9 ? "WRITE_ZEROES" : __unnamed(v))"},
    {"nvme_trace_disk_name", "_s", R"(s[0] ? __sprintf("disk=%s, ", s) : "")"},
    
    {"xen_hypercall_name", "v", R"C(v == 11 || v == 37 || v > 41 ? __unnamed(v) : __sprintf("(%s)", __print_symbolic(v,
        {0, "set_trap_table"}, {1, "mmu_update"}, {2, "set_gdt"}, {3, "stack_switch"}, {4, "set_callbacks"},
        {5, "fpu_taskswitch"}, {6, "sched_op_compat"}, {7, "platform_op"}, {8, "set_debugreg"}, {9, "get_debugreg"},
        {10, "update_descriptor"}, {12, "memory_op"}, {13, "multicall"}, {14, "update_va_mapping"},
        {15, "set_timer_op"}, {16, "event_channel_op_compat"}, {17, "xen_version"}, {18, "console_io"},
        {19, "physdev_op_compat"}, {20, "grant_table_op"}, {21, "vm_assist"}, {22, "update_va_mapping_otherdomain"},
        {23, "iret"}, {24, "vcpu_op"}, {25, "set_segment_base"}, {26, "mmuext_op"}, {27, "xsm_op"}, {28, "nmi_op"},
        {29, "sched_op"}, {30, "callback_op"}, {31, "xenoprof_op"}, {32, "event_channel_op"}, {33, "physdev_op"},
        {34, "hvm_op"}, {35, "sysctl"}, {36, "domctl"}, {38, "tmem_op"}, {39, "argo_op"}, {40, "xenpmu_op"},
        {41, "dm_op"})))C"},

    // SCSI command blocks, whose layouts the SBC and ZBC standards fix.
    {"scsi_trace_parse_cdb", "_b_", "__scsi_command((u8 *)b, ((u8 *)b)[0], ((u8 *)b)[1] & 0x1f)"},
    {"__scsi_transfer", "lnfu", R"(__sprintf("lba=%llu txlen=%u protect=%u%s", (u64)l, n, f >> 5,
        u ? __sprintf(" unmap=%u", f >> 3 & 1) : ""))"},
    {"__scsi_long_command", "ba", R"(a != 9 && a != 10 && a != 11 && a != 13 ? "-" :
        __sprintf("%s_32 %s ei_lbrt=%u%s",
                  __print_symbolic(a, {9, "READ"}, {10, "VERIFY"}, {11, "WRITE"}, {13, "WRITE_SAME"}),
                  __scsi_transfer(__big_64(b, 12), __big_32(b, 28), b[10], 0), __big_32(b, 20),
                  a == 13 ? __sprintf(" unmap=%u", b[10] >> 3 & 1) : ""))"},
    {"__scsi_command", "bca", R"(
        c == 0x08 || c == 0x0a ? __sprintf("lba=%u txlen=%u", a << 16 | __big_16(b, 2), b[4] ?: 256) :
        c == 0x28 || c == 0x2a || c == 0x2f || c == 0x41 ? __scsi_transfer(__big_32(b, 2), __big_16(b, 7), b[1], c == 0x41) :
        c == 0xa8 || c == 0xaa || c == 0xaf ? __scsi_transfer(__big_32(b, 2), __big_32(b, 6), b[1], 0) :
        c == 0x88 || c == 0x8a || c == 0x8f || c == 0x93 ? __scsi_transfer(__big_64(b, 2), __big_32(b, 10), b[1], c == 0x93) :
        c == 0x42 ? __sprintf("regions=%u", (__big_16(b, 7) - 8U) / 16) :
        c == 0x7f ? __scsi_long_command(b, __big_16(b, 8)) :
        c == 0x9c ? __sprintf("lba=%llu txlen=%u boundary_size=%u", __big_64(b, 2), __big_16(b, 12), __big_16(b, 10)) :
        c == 0x9e ? (a != 0x10 && a != 0x12 ? "UNKNOWN" : __sprintf("%s lba=%llu alloc_len=%u",
            a == 0x10 ? "READ_CAPACITY_16" : "GET_LBA_STATUS", __big_64(b, 2), __big_32(b, 10))) :
        c == 0xa3 ? (a != 5 && (a < 10 || a > 16) ? "UNKNOWN" : __sprintf("%s alloc_len=%u", __print_symbolic(a,
            {5, "REPORT_IDENTIFYING_INFORMATION"}, {10, "REPORT_TARGET_PORT_GROUPS"}, {11, "REPORT_ALIASES"},
            {12, "REPORT_SUPPORTED_OPERATION_CODES"}, {13, "REPORT_SUPPORTED_TASK_MANAGEMENT_FUNCTIONS"},
            {14, "REPORT_PRIORITY"}, {15, "REPORT_TIMESTAMP"}, {16, "MANAGEMENT_PROTOCOL_IN"}), __big_32(b, 6))) :
        c == 0xa4 ? (a != 6 && a != 10 && a != 11 && (a < 14 || a > 16) ? "UNKNOWN" : __sprintf("%s alloc_len=%u",
            __print_symbolic(a, {6, "SET_IDENTIFYING_INFORMATION"}, {10, "SET_TARGET_PORT_GROUPS"},
            {11, "CHANGE_ALIASES"}, {14, "SET_PRIORITY"}, {15, "SET_TIMESTAMP"}, {16, "MANAGEMENT_PROTOCOL_OUT"}),
            __big_32(b, 6))) :
        c == 0x95 ? (a != 0 ? "UNKNOWN" : __sprintf("REPORT_ZONES zone=%llu alloc_len=%u options=%u partial=%u",
            __big_64(b, 2), __big_32(b, 10), b[14] & 0x3f, b[14] >> 7)) :
        c == 0x94 ? (a < 1 || a > 4 ? "UNKNOWN" : __sprintf("%s zone=%llu all=%u", __print_symbolic(a,
            {1, "CLOSE_ZONE"}, {2, "FINISH_ZONE"}, {3, "OPEN_ZONE"}, {4, "RESET_WRITE_POINTER"}),
            __big_64(b, 2), b[14] & 1)) :
        "-")"},
};
// clang-format on

}  // namespace

const Node* call_kernel_function(const HelperCall& call) {
    if (call.is("__needs_hz", 1)) return call.builder.unknown("the length of a jiffy is not in the file", {call[0]});
    if (call.is("__unnamed", 1)) {
        return call.builder.unknown("some values have names that differ between kernels", {call[0]});
    }
    if (call.is("__is_since", 3)) {
        // The formats can only show that a kernel is new enough.
        const Release wanted{static_cast<unsigned>(call[0]->value), static_cast<unsigned>(call[1]->value)};
        const Catalog& catalog = call.environment.catalog();
        const bool is_since = likely_release(catalog) >= wanted;
        if (is_since || stated_release(catalog)) return call.builder.constant(is_since ? 1 : 0);
        return call.builder.unknown("the kernel's release is not in the file", {call[2]});
    }
    for (const Definition& definition : kDefinitions) {
        if (!call.is(definition.name, definition.parameters.size())) continue;
        Parser::Variables given;
        for (std::size_t i = 0; i < call.arguments.size(); ++i) given[definition.parameters.substr(i, 1)] = call[i];
        return make_parser(call.environment, call.type, call.builder)
            .parse(tokenize(definition.expression, call.builder.abi()), std::move(given));
    }
    return nullptr;
}

}  // namespace traceevt
