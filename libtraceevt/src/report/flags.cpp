#include "report/flags.hpp"

#include "catalog/parts.hpp"
#include "schema/common_fields.hpp"

namespace traceevt {
namespace {

char depth_digit(std::uint64_t depth) {
    return ".123456789abcdef"[depth % 16];
}

char context_letter(unsigned flags, bool shows_nmi) {
    const bool hard = (flags & common::kHardIrq) != 0;
    const bool soft = (flags & common::kSoftIrq) != 0;
    if (shows_nmi && (flags & common::kNmi) != 0) return hard ? 'Z' : 'z';
    return hard ? (soft ? 'H' : 'h') : (soft ? 's' : '.');
}

std::array<char, 4> as_trace_cmd(unsigned flags) {
    const char resched = (flags & common::kNeedResched) != 0 ? 'N' : (flags & common::kLazyResched) != 0 ? 'L' : '.';
    return {(flags & common::kIrqsOff) != 0 ? 'd' : '.', resched, context_letter(flags, false)};
}

std::array<char, 4> as_the_kernel(unsigned flags, Release release, bool real_time) {
    const auto has = [&](unsigned bit) { return (flags & bit) != 0 ? 1U : 0U; };
    // Real-time kernels had a lazy bit of their own: first that of bottom halves, then that of preempt-resched.
    const unsigned lazy_bit = !real_time                 ? common::kLazyResched
                              : release < Release{5, 17} ? common::kBottomHalvesOff
                                                         : common::kPreemptResched;
    // Before the usual bit meant lazy, only kernels with no interrupt state set it, and uprobes, which set all bits.
    const bool state_unknown =
        !real_time && has(common::kLazyResched) != 0 && release < (flags == 0xff ? Release{6, 13} : Release{4, 0});
    const unsigned lazy = state_unknown ? 0 : has(lazy_bit);
    flags &= ~lazy_bit;
    char irqs = ".dbD"[has(common::kIrqsOff) + 2 * has(common::kBottomHalvesOff)];
    if (irqs == '.' && state_unknown) irqs = 'X';
    const char resched =
        ".npNlbLB"[has(common::kNeedResched) + 2 * has(common::kPreemptResched) + (real_time ? 0 : 4 * lazy)];
    if (real_time) return {irqs, resched, lazy != 0 ? 'L' : '.', context_letter(flags, true)};
    return {irqs, resched, context_letter(flags, true)};
}

}  // namespace

FlagColumns::FlagColumns(const Catalog& catalog, bool as_kernel) {
    const auto common_field = [&](std::string_view name) {
        return catalog.event_types().empty() ? nullptr : catalog.event_types()[0]->find_field(name);
    };
    lazy_count_ = as_kernel ? common_field("common_preempt_lazy_count") : nullptr;
    migrate_disable_ = !as_kernel || lazy_count_ != nullptr ? common_field("common_migrate_disable") : nullptr;
    lock_depth_ = as_kernel ? nullptr : common_field("common_lock_depth");
    has_extra_fields_ = lazy_count_ != nullptr || migrate_disable_ != nullptr || lock_depth_ != nullptr;
    const Release release = as_kernel ? likely_release(catalog) : Release{};
    if (lazy_count_ != nullptr) state_size_ = 4;
    if (as_kernel && lazy_count_ == nullptr && release < Release{5, 15}) depth_size_ = 1;
    for (unsigned byte = 0; byte < 256; ++byte) {
        const auto state = as_kernel ? as_the_kernel(byte, release, lazy_count_ != nullptr) : as_trace_cmd(byte);
        states_[byte] = load<std::uint32_t>(std::as_bytes(std::span{state}).data(), ByteOrder::Little);
        std::array<char, 8> depth{};
        depth[state_size_] = depth_digit(byte);
        depth[state_size_ + 1] = depth_digit(byte >> 4);
        depth[state_size_ + depth_size_] = ' ';
        depth.back() = static_cast<char>(state_size_ + depth_size_);
        depths_[byte] = load<std::uint64_t>(std::as_bytes(std::span{depth}).data(), ByteOrder::Little);
    }
}

FlagColumns FlagColumns::raw() {
    FlagColumns columns;
    columns.depth_size_ = 0;
    for (unsigned byte = 0; byte < 256; ++byte) {
        std::array<char, kNumberRoom> text{};
        char* end = write_hex(write_text(text.data(), "-0x"), byte);
        *end = ' ';
        text[7] = static_cast<char>(end - text.data());
        columns.states_[byte] = load<std::uint64_t>(std::as_bytes(std::span{text}).data(), ByteOrder::Little);
    }
    return columns;
}

char* FlagColumns::write_extra_fields(char* at, Bytes payload) const {
    if (lazy_count_ != nullptr) {
        at[2] = migrate_disable_ == nullptr ? at[1] : depth_digit(migrate_disable_->number(payload).value_or(0));
        at[1] = depth_digit(lazy_count_->number(payload).value_or(0));
        return at + 3;
    }
    at += depth_size_;
    for (const Field* field : {migrate_disable_, lock_depth_}) {
        if (field == nullptr) continue;
        const std::uint64_t value = field->number(payload).value_or(UINT64_MAX);
        at = value >> 63 != 0 ? write_text(at, ".") : write_decimal(at, value);
    }
    return at;
}

}  // namespace traceevt
