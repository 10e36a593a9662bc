// One line for each span: `latency --list`.
#include <fmt/core.h>

#include "analysis/key_rows.hpp"
#include "base/escape.hpp"
#include "base/text_table.hpp"
#include "base/time_column.hpp"
#include "spans/kinds.hpp"
#include "spans/span_keys.hpp"
#include "spans/span_list.hpp"

namespace traceevt {
namespace {

/// `%8llu.%03llu`.
void append_microseconds(TextBuffer& out, std::uint64_t duration) {
    constexpr std::size_t kWidth = 8;
    const std::uint64_t whole = duration / kMicrosecond;
    std::size_t digits = 1;
    for (std::uint64_t rest = whole; rest >= 10; rest /= 10) ++digits;
    char* at = write_decimal(write_spaces(out.room(3 * kNumberRoom), kWidth - std::min(kWidth, digits)), whole);
    out.commit(write_decimal(write_text(at, "."), duration % kMicrosecond, 3));
}

class SpanLineWriter final : public Renderer {
public:
    SpanLineWriter(const SpanPass& pass, const SpanFinder& finder, SpanKind kind, const std::vector<std::string>& by,
                   ListFormat format)
        : pass_(&pass), by_(&by), format_(format), text_(pass), keys_(pass, finder, kind, by, text_) {}

    void render(RecordBatch& batch, const std::function<void()>& flush) override {
        for (const FoundSpan& span : batch.own<SpanList>().spans()) {
            if (format_ == ListFormat::Text) {
                write_line(batch.text, span);
            } else {
                write_object(batch.text, span);
            }
            if (batch.text.size() > kMostText) flush();
        }
    }

private:
    std::string_view text_of(const FoundSpan& span) {
        scratch_.clear();
        text_.write(scratch_, span);
        return scratch_.view();
    }
    std::string_view key_of(const FoundSpan& span, std::size_t part) {
        scratch_.clear();
        keys_.write(scratch_, part, span);
        return scratch_.view();
    }

    /// All durations have one unit, so that `sort -n` can order them.
    void write_line(TextBuffer& out, const FoundSpan& span) {
        constexpr std::size_t kTaskWidth = 23;
        const Lane& lane = pass_->lane_of(span);
        const TimeUnit clock = lane.unit();
        char* at = out.room(TimeColumn::kRoom + kNumberRoom);
        out.commit(clock == TimeUnit::Nanoseconds ? time_.write(at, span.start)
                   : clock == TimeUnit::Unknown   ? TimeColumn::write_unknown(at)
                                                  : TimeColumn::write_ticks(at, span.start));
        out.push(' ');
        if (duration_unit(span.kind, clock) == TimeUnit::Nanoseconds) {
            append_microseconds(out, span.duration);
            out.append(" us [");
        } else {
            out.commit(TimeColumn::write_ticks(out.room(TimeColumn::kRoom + kNumberRoom), span.duration));
            out.append(" ticks [");
        }
        if (lane.cpu) {
            out.decimal(*lane.cpu, 3);
        } else {
            out.append("???");
        }
        out.append("] ");
        const std::size_t start = out.size();
        const std::string_view name = pass_->task_name(span);
        append_printable(out, name.empty() ? kUnnamedTask : name);
        out.push('-');
        out.signed_decimal(span.pid);
        out.align_left(start, kTaskWidth);
        out.push(' ');
        append_printable(out, text_of(span));
        for (std::size_t part = 0; part < keys_.size(); ++part) {
            out.append(part == 0 ? "  " : " ");
            append_printable(out, (*by_)[part]);
            out.push('=');
            append_printable(out, key_of(span, part));
        }
        out.push('\n');
    }

    void write_object(TextBuffer& out, const FoundSpan& span) {
        const auto add_text = [&](std::string_view key, std::string_view text) {
            out.append(key);
            if (text.empty()) return out.append("null");
            append_json_string(out, text);
        };
        if (pass_->lane_of(span).capture->has_times()) {
            out.append(R"({"start_ts":)");
            out.decimal(span.start);
            out.append(R"(,"end_ts":)");
            out.decimal(span.end);
        } else {
            out.append(R"({"start_ts":null,"end_ts":null)");
        }
        out.append(R"(,"duration_ns":)");
        out.decimal(span.duration);
        out.append(R"(,"cpu":)");
        if (const std::optional<std::uint32_t> cpu = pass_->lane_of(span).cpu) {
            out.decimal(*cpu);
        } else {
            out.append("null");
        }
        out.append(R"(,"pid":)");
        out.signed_decimal(span.pid);
        add_text(R"(,"comm":)", pass_->task_name(span));
        add_text(R"(,"name":)", span.name);
        add_text(R"(,"text":)", text_of(span));
        for (std::size_t part = 0; part < keys_.size(); ++part) {
            out.append(part == 0 ? R"(,"key":[)" : ",");
            append_json_string(out, key_of(span, part));
        }
        out.append(keys_.size() == 0 ? "}\n" : "]}\n");
    }

    const SpanPass* pass_;
    const std::vector<std::string>* by_;
    ListFormat format_;
    SpanText text_;
    SpanKeys keys_;
    TextBuffer scratch_;
    TimeColumn time_{true};
};

/// Gives each batch the spans that end in it.
struct SpanCollector final : SpanReader {
    void see_span(const FoundSpan& span) override { list->add(span, keeps_payloads); }

    SpanList* list = nullptr;
    bool keeps_payloads = false;
};

}  // namespace

void list_spans(const Trace& trace, const Selection& selection, const LatencyOptions& options, ListFormat format,
                const Sink& sink) {
    const SpanKind kind = kind_asked_for(options.spans);
    const std::vector<std::string> by = key_names(options.by);
    Job job{trace, selection};
    SpanCollector collector;
    collector.keeps_payloads = SpanText::needs_payloads(kind) || SpanKeys::need_payloads(by, kind);
    SpanPass pass{job, job.plan(), {.payloads = collector.keeps_payloads}, collector};
    const SpanFinder& finder = pass.find(options.spans);
    const Plan& plan = pass.settle();
    const auto collect = [&](RecordBatch& batch, const Merger& merger) {
        collector.list = &batch.own<SpanList>();
        collector.list->clear();
        pass.see(batch, merger);
    };
    run_pipeline(plan,
                 {.names = &pass.task_names(),
                  .make_renderer = [&] { return std::make_unique<SpanLineWriter>(pass, finder, kind, by, format); },
                  .annotate = collect,
                  .write = [&](const RecordBatch& batch) { sink(batch.text.view()); }},
                 job.run());
    // A call that waited in vain for its second exit is whole only now.
    RecordBatch last;
    collector.list = &last.own<SpanList>();
    pass.finish();
    SpanLineWriter{pass, finder, kind, by, format}.render(last, [] {});
    sink(last.text.view());
    if (const SpansSetAside& aside = pass.set_aside();
        aside.across_losses + aside.before_all_cpus + aside.unpaired != 0) {
        job.notice(fmt::format("not listed: {} across lost events, {} before every CPU has data, {} with no end",
                               grouped(aside.across_losses), grouped(aside.before_all_cpus), grouped(aside.unpaired)));
    }
    job.finish();
}

}  // namespace traceevt
