#include "spans/span_text.hpp"

#include <fmt/core.h>

#include "print/stand_ins.hpp"

namespace traceevt {

std::string task_text(std::int32_t pid, std::string_view name) {
    return fmt::format("{}-{}", name.empty() ? kUnnamedTask : name, pid);
}

void SpanText::write_event(TextBuffer& out, const SpanEvent& event) {
    const Lane& lane = pass_->plan().lanes[event.lane];
    auto program = programs_.find({lane.boot, event.type});
    if (program == programs_.end()) {
        // The format of an osnoise record names its numbers, and the kernel's own line does not.
        const EventType& type = *lane.capture->catalog.find(event.type);
        const Style style = type.name() == "osnoise" ? Style::Fields : Style::Kernel;
        program =
            programs_.try_emplace({lane.boot, event.type}, compile_event(environments_.of(lane.boot), type, style))
                .first;
    }
    context_.payload = event.payload;
    context_.order = lane.capture->catalog.abi().order;
    context_.time = event.time;
    context_.cpu = lane.cpu;
    const std::size_t start = out.size();
    program->second.write(context_, out);
    out.drop_final_newline(start);
}

void SpanText::write(TextBuffer& out, const FoundSpan& span) {
    if (span.kind == SpanKind::Syscall) return syscalls_.write(out, span);
    if (span.kind == SpanKind::Block || span.kind == SpanKind::Between) return write_event(out, span.first);
    if (span.kind == SpanKind::Wakeup) {
        if (span.hides_waker) return out.append("woken by ?");
        const std::string_view waker = pass_->task_name(span.first.pid, span.number);
        out.append("woken by ");
        out.append(waker.empty() ? kUnnamedTask : waker);
        out.push('-');
        return out.signed_decimal(span.first.pid);
    }
    out.append(span.name);
    if (span.kind != SpanKind::Osnoise) return;
    out.append(span.name == "period" ? ":" : ": ");
    write_event(out, span.last);
}

}  // namespace traceevt
