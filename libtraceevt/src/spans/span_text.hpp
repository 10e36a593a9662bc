#pragma once

#include "spans/span_pass.hpp"
#include "spans/syscall_text.hpp"

namespace traceevt {

/// `name-pid`, as in a report.
std::string task_text(std::int32_t pid, std::string_view name);

/// What a span is, in one line. It can hold any bytes. For one thread.
class SpanText {
public:
    /// The pass must outlive it.
    explicit SpanText(const SpanPass& pass)
        : pass_(&pass), environments_(pass.plan(), Dialect::Kernel), syscalls_(environments_.of(0)) {}

    static bool needs_payloads(SpanKind kind) {
        return kind == SpanKind::Syscall || kind == SpanKind::Block || kind == SpanKind::Osnoise ||
               kind == SpanKind::Between;
    }

    void write(TextBuffer& out, const FoundSpan& span);
    [[nodiscard]] SyscallText& syscalls() { return syscalls_; }
    [[nodiscard]] Environments& environments() { return environments_; }

private:
    void write_event(TextBuffer& out, const SpanEvent& event);

    const SpanPass* pass_;
    Environments environments_;
    SyscallText syscalls_;
    /// By boot and id.
    std::map<std::pair<std::uint32_t, std::uint16_t>, Program> programs_;
    Context context_;
};

}  // namespace traceevt
