#include "spans/span_keys.hpp"

#include <fmt/core.h>

#include "base/mixed_key.hpp"
#include "base/strings.hpp"
#include "spans/kinds.hpp"

namespace traceevt {

SpanKeys::SpanKeys(const SpanPass& pass, const SpanFinder& finder, SpanKind kind, const std::vector<std::string>& names,
                   SpanText& text)
    : pass_(&pass), text_(&text) {
    for (const std::string& name : names) add_part(name, finder, kind);
}

SpanKeys::Source SpanKeys::source_named(std::string_view name, SpanKind kind) {
    const std::string word = lower_case(name);
    if (word == "task") return Source::Task;
    if (word == "comm") return Source::Comm;
    if (word == "pid") return Source::Pid;
    if (word == "cpu") return Source::Cpu;
    if (word == "error" && kind == SpanKind::Syscall) return Source::Error;
    const bool has_names = kind != SpanKind::Wakeup && kind != SpanKind::Between;
    return has_names && (word == "name" || word == facts_of(kind).noun) ? Source::Name : Source::Field;
}

bool SpanKeys::need_payloads(const std::vector<std::string>& names, SpanKind kind) {
    return kind == SpanKind::Between || std::ranges::any_of(names, [&](const std::string& name) {
               return source_named(name, kind) >= Source::Error;
           });
}

void SpanKeys::add_part(std::string_view name, const SpanFinder& finder, SpanKind kind) {
    Part& part = parts_.emplace_back(Part{source_named(name, kind)});
    // Any two events can have a `pid` or a `cpu` that is another than the span's.
    if (part.source != Source::Field && kind != SpanKind::Between) return;
    std::string_view field = name;
    part.in_last = !take_prefix(field, "start.");
    part.in_first = !take_prefix(field, "end.");
    std::vector<std::string_view> known{"task", "comm", "pid", "cpu", facts_of(kind).noun};
    for (const SpanFinder::Types* types : {&finder.starts, &finder.ends}) {
        if (!(types == &finder.starts ? part.in_first : part.in_last)) continue;
        for (const EventType* type : *types) {
            for (const Field& own : type->fields()) known.emplace_back(own.name);
            if (!has_column(*type, field)) continue;
            part.source = Source::Field;
            part.field.emplace(pass_->plan(), text_->environments(), std::string{field});
            return;
        }
    }
    if (part.source != Source::Field) return;
    throw Error(fmt::format("no event of these spans has a field '{}'{}", field, suggestion(field, known)));
}

std::pair<FieldText*, const SpanEvent*> SpanKeys::field_of(Part& part, const FoundSpan& span) {
    for (const SpanEvent* event : {&span.first, &span.last}) {
        if (event->payload.empty() || !(event == &span.first ? part.in_first : part.in_last)) continue;
        if (FieldText* field = part.field->of(pass_->plan().lanes[event->lane].boot, event->type))
            return {field, event};
    }
    return {};
}

std::int64_t SpanKeys::error_of(const FoundSpan& span) {
    const std::optional<std::int64_t> result = text_->syscalls().result_of(span);
    if (!result || text_->syscalls().is_doubtful(span, *result)) return 1;
    return SyscallNames::is_error(*result) ? *result : 0;
}

std::uint64_t SpanKeys::number_of(const FoundSpan& span) {
    std::uint64_t number = 0;
    for (Part& part : parts_) {
        if (part.source == Source::Name) {
            // Any name but a marker's is spelt once, and stays where it is.
            number = span.kind == SpanKind::Marker
                         ? mixed_key(number, span.name)
                         : mixed_key(number, reinterpret_cast<std::uintptr_t>(span.name.data()));
        } else if (part.source == Source::Cpu) {
            number = mixed_key(number, span.last.lane);
        } else if (part.source == Source::Error) {
            number = mixed_key(number, static_cast<std::uint64_t>(error_of(span)));
        } else if (part.source != Source::Field) {
            if (part.source != Source::Comm) number = mixed_key(number, static_cast<std::uint32_t>(span.pid));
            if (part.source != Source::Pid) number = mixed_key(number, pass_->task_name(span));
        } else if (const auto [field, event] = field_of(part, span); field != nullptr) {
            number =
                mixed_key(mixed_key(number, reinterpret_cast<std::uintptr_t>(field)), field->key_of(event->payload));
        } else {
            number = mixed_key(number, 1);
        }
    }
    return number;
}

void SpanKeys::write(TextBuffer& out, std::size_t index, const FoundSpan& span) {
    Part& part = parts_[index];
    const auto or_unnamed = [](std::string_view name) { return name.empty() ? kUnnamedTask : name; };
    switch (part.source) {
        case Source::Task: return out.append(task_text(span.pid, pass_->task_name(span)));
        case Source::Comm: return out.append(or_unnamed(pass_->task_name(span)));
        case Source::Pid: return out.signed_decimal(span.pid);
        case Source::Cpu: return out.append(cpu_text(pass_->lane_of(span).cpu));
        case Source::Name: return out.append(span.name);
        case Source::Error:
            if (const std::int64_t error = error_of(span); error < 0) return out.append(text_->syscalls().error(error));
            return out.append(error_of(span) == 0 ? "ok" : "?");
        case Source::Field: break;
    }
    const auto [field, event] = field_of(part, span);
    if (field == nullptr) return out.push('?');
    field->write(out, event->payload);
}

std::vector<std::string> SpanKeys::texts_of(const FoundSpan& span) {
    std::vector<std::string> texts;
    TextBuffer text;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        text.clear();
        write(text, part, span);
        texts.emplace_back(text.view());
    }
    return texts;
}

}  // namespace traceevt
