// Each result as a JSON document with a final newline. docs/commands.md describes their keys, which are a promise.
#include <fmt/format.h>

#include <traceevt/traceevt.hpp>

#include "base/json_object.hpp"
#include "base/strings.hpp"

namespace traceevt {
namespace {

JsonObject& add_totals(JsonObject& object, const EventCounts& totals) {
    return add_span(object, totals.span)("events", totals.events)("lost", totals.lost)("gaps", totals.gaps)(
        "uncounted_gaps", totals.uncounted_gaps);
}

JsonObject& add_histogram(JsonObject& object, const FieldHistogram& histogram) {
    const auto add = [&](JsonObject& to, const char* key, const FieldHistogram::Number& number) {
        std::visit([&](auto value) { to(key, histogram.count == 0 ? std::nullopt : std::optional{value}); }, number);
    };
    // JSON has null for the mean of nothing.
    object("field", histogram.field)("count", histogram.count)("mean",
                                                               histogram.total / static_cast<double>(histogram.count));
    add(object, "min", histogram.least);
    add(object, "p50", histogram.p50);
    add(object, "p99", histogram.p99);
    add(object, "p999", histogram.p999);
    add(object, "max", histogram.most);
    return object.list("buckets", histogram.buckets, [&](JsonObject& entry, const FieldHistogram::Bucket& bucket) {
        add(entry, "from", bucket.least);
        add(entry, "to", bucket.most);
        entry("count", bucket.count);
    });
}

void add_sum(JsonObject& object, const CounterSum& sum) {
    if (sum.value) object("value", sum.value);
    if (sum.samples != 0) object("samples", sum.samples)("period_sum", sum.period_sum);
    if (sum.was_read)
        object("time_enabled", sum.time_enabled)("time_running", sum.time_running)("share", sum.share)("scaled",
                                                                                                       sum.scaled);
}

}  // namespace

std::string to_json(const Info& info) {
    JsonObject document;
    document("file", info.file)("format", info.format)("version", info.version);
    if (info.text && !info.version) {
        document("byte_order", nullptr)("long_size", nullptr);
    } else {
        document("byte_order", info.abi.order == ByteOrder::Big ? "big" : "little")("long_size", info.abi.long_size);
    }
    if (const std::optional<TextFacts>& text = info.text) {
        document("layout", text->layout)("has_times", text->has_times)("counts_from_start", text->counts_from_start);
        document("precision_ns", text->precision)("unread_lines", text->unread_lines);
    }
    document("kernel", unless_empty(info.kernel))("recorder", unless_empty(info.recorder));
    document("clock", unless_empty(info.clock))("unit", unit_name(info.unit))("compression", info.compression);
    add_totals(document("cpu_count", info.cpu_count)("formats", info.formats), info.total);
    if (const std::optional<Sampling>& sampling = info.sampling) {
        document("pipe_form", sampling->is_pipe_form)("hardware_trace_bytes", sampling->hardware_trace_bytes);
        document.list("opened", sampling->opened,
                      [](JsonObject& entry, const std::string& name) { entry("name", name); });
    }
    document.list("instances", info.instances, [](JsonObject& entry, const Info::Instance& instance) {
        entry("name", instance.name);
        if (instance.subbuffer_size) {
            entry("clock", unless_empty(instance.clock))("unit", unit_name(instance.unit));
            entry("subbuffer_size", instance.subbuffer_size)("is_text", instance.is_text);
        }
        entry.list("cpus", instance.cpus, [](JsonObject& object, const Info::Cpu& cpu) {
            add_totals(object("cpu", cpu.cpu), cpu.counts)("subbuffers", cpu.counts.subbuffers);
        });
    });
    return document.text();
}

std::string to_json(const Formats& formats) {
    const bool with_gaps = formats.evaluate_fully.has_value();
    JsonObject document;
    if (with_gaps) document("total", formats.entries.size())("evaluate_fully", formats.evaluate_fully);
    document.list("formats", formats.entries, [&](JsonObject& entry, const Formats::Entry& format) {
        entry("system", format.type->system())("name", format.type->name())("id", format.type->id());
        entry.list("fields", format.type->fields(), [](JsonObject& object, const Field& field) {
            object("name", field.name)("type", field.type)("offset", field.offset)("size", field.size)("signed",
                                                                                                       field.is_signed);
        });
        entry("print_format", format.type->print_format());
        if (with_gaps) entry("gaps", format.gaps);
    });
    return document.text();
}

std::string to_json(const Explanation& explanation) {
    JsonObject document;
    document("ts", explanation.timestamp)("cpu", explanation.cpu)("instance", explanation.instance);
    document("event", explanation.type == nullptr ? std::nullopt : std::optional{explanation.type->name()});
    document("file_offset", explanation.file_offset)("offset_in_chunk", explanation.offset_in_chunk);
    document("distance", explanation.distance)("kernel_ts", explanation.kernel_timestamp);
    document.list("steps", explanation.steps, [](JsonObject& entry, const TimeStep& step) {
        entry("kind", name(step.kind))("change", step.change)("ts", step.time);
        if (step.offset != 0) entry("offset", step.offset)("count", step.count);
    });
    return document.text();
}

std::string to_json(const Audit& audit) {
    JsonObject document;
    JsonObject counts;
    for (const auto& [kind, count] : audit.counts) counts(std::string{kind}.c_str(), count);
    JsonObject span;
    document("events", audit.events)("unit", unit_name(audit.unit))
        .object("common_span", add_span(span, audit.common_span))
        .object("counts", counts);
    document.list("findings", audit.findings, [](JsonObject& entry, const Finding& finding) {
        entry("kind", finding.kind)("cpu", finding.cpu)("offset", finding.offset)("ts", finding.time)("message",
                                                                                                      finding.message);
        if (!finding.instance.empty()) entry("instance", finding.instance);
        if (!finding.event.empty()) entry("event", finding.event);
        if (finding.count) entry("count", finding.count);
    });
    return document.text();
}

std::string to_json(const Stats& stats) {
    const auto add_tally = [&](JsonObject& entry, const Tally& tally) {
        entry("count", tally.count)("weight", tally.weight)("rate", stats.rate(tally.weight));
    };
    JsonObject document;
    add_span(
        document("events", stats.total.count)("weight", stats.total.weight)("rate", stats.rate(stats.total.weight)),
        stats.span);
    document("unit", unit_name(stats.unit));
    document.list("types", stats.types, [&](JsonObject& entry, const Stats::Row& row) {
        add_tally(entry("system", row.system)("event", row.name), row.tally);
    });
    document.list("tasks", stats.tasks, [&](JsonObject& entry, const Stats::Row& row) {
        add_tally(entry("pid", row.pid)("comm", unless_empty(row.name)), row.tally);
    });
    document.list("cpus", stats.cpus, [&](JsonObject& entry, const Stats::Cpu& cpu) {
        add_tally(entry("cpu", cpu.cpu)("instance", cpu.instance), {cpu.counts.events, cpu.weight});
        entry("lost", cpu.counts.lost)("gaps", cpu.counts.gaps)("activity", cpu.activity)("lost_in", cpu.lost);
    });
    document.list("functions", stats.functions, [](JsonObject& entry, const Stats::Function& function) {
        entry("name", function.name)("calls", function.calls)("total_ns", function.total)("self_ns", function.self);
        entry("mean_ns", function.mean)("max_ns", function.most);
    });
    if (!stats.sampled.empty()) {
        document.list("sampled", stats.sampled, [](JsonObject& entry, const Stats::Sampled& row) {
            entry("event", row.event)("name", unless_empty(row.name))("file", unless_empty(row.file));
            entry("samples", row.own.count)("weight", row.own.weight);
            entry("samples_with_children", row.with_children.count)("weight_with_children", row.with_children.weight);
        });
    }
    if (stats.histogram) {
        JsonObject histogram;
        document.object("histogram", add_histogram(histogram, *stats.histogram));
    }
    if (stats.by.empty()) return document.text();
    document("by", fmt::format("{}", fmt::join(stats.by, ",")))
        .list("values", stats.values, [&](JsonObject& entry, const Stats::Row& row) {
            add_tally(entry("value", row.name)("key", row.key), row.tally);
        });
    return document.text();
}

std::string to_json(const Counters& counters) {
    JsonObject document;
    document.list("events", counters.events, [](JsonObject& entry, const Counters::Event& event) {
        add_sum(entry("name", event.name)("leader", event.leader), event.total);
        if (!event.group.empty()) entry("group", event.group);
        entry.list("cpus", event.by_cpu,
                   [](JsonObject& part, const auto& cpu) { add_sum(part("cpu", cpu.first), cpu.second); });
        entry.list("intervals", event.by_interval, [](JsonObject& part, const auto& interval) {
            add_sum(part("end_ts", interval.first), interval.second);
        });
    });
    return document.text();
}

}  // namespace traceevt
