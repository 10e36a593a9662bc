#include "analysis/json.hpp"

#include <nlohmann/json.hpp>

#include "catalog/parts.hpp"

namespace traceevt {
namespace {

/// Builds an object key by key, which compiles much faster than nested braces do.
class JsonObject {
public:
    using Json = nlohmann::ordered_json;

    template <class Item>
    [[gnu::noinline]] JsonObject& operator()(const char* key, const Item& value) {
        return set(key, Json(value));
    }
    /// What is not known is null.
    template <class Item>
    JsonObject& operator()(const char* key, const std::optional<Item>& value) {
        return value ? (*this)(key, *value) : (*this)(key, nullptr);
    }
    JsonObject& object(const char* key, JsonObject& value) { return set(key, std::move(value.json_)); }

    template <class Range, class Describe>
    JsonObject& list(const char* key, const Range& items, const Describe& describe) {
        Json array = Json::array();
        for (const auto& item : items) {
            JsonObject entry;
            describe(entry, item);
            array.push_back(std::move(entry.json_));
        }
        return set(key, std::move(array));
    }

    /// Control characters are escaped, and bytes that are not UTF-8 become U+FFFD.
    [[nodiscard]] std::string text() const { return json_.dump(2, ' ', true, Json::error_handler_t::replace) + '\n'; }

private:
    [[gnu::noinline]] JsonObject& set(const char* key, Json value) {
        json_[key] = std::move(value);
        return *this;
    }

    Json json_ = Json::object();
};

std::optional<std::string> unless_empty(const std::string& text) {
    return text.empty() ? std::nullopt : std::optional{text};
}

std::string unit_name(TimeUnit unit) {
    return unit == TimeUnit::Ticks ? "ticks" : "ns";
}

JsonObject& add_span(JsonObject& object, const std::optional<TimeSpan>& span) {
    return object("first_ts", span ? std::optional{span->first} : std::nullopt)(
        "last_ts", span ? std::optional{span->last} : std::nullopt);
}

JsonObject& add_totals(JsonObject& object, const LaneTotals& totals) {
    return add_span(object, totals.span)("events", totals.events)("lost", totals.lost)("gaps", totals.gaps)(
        "uncounted_gaps", totals.uncounted_gaps);
}

template <class Task>
JsonObject& add_task(JsonObject& object, const Task& task) {
    return object("pid", task.pid)("comm", task.name);
}

void add_sum(JsonObject& object, const CounterSum& sum) {
    if (sum.value()) object("value", sum.value());
    if (sum.samples != 0) object("samples", sum.samples)("period_sum", sum.periods);
    if (sum.read)
        object("time_enabled", sum.read->enabled)("time_running", sum.read->running)("share", sum.share())(
            "scaled", sum.scaled());
}

}  // namespace

std::string json_text(const Info& info) {
    const Capture& capture = info.capture();
    JsonObject document;
    document("file", capture.name)("format", kind_name(capture));
    document("version", capture.version == 0 ? std::nullopt : std::optional{capture.version});
    document("byte_order", capture.catalog.abi().order == ByteOrder::Big ? "big" : "little")(
        "long_size", capture.catalog.abi().long_size);
    document("kernel", unless_empty(capture.catalog.parts().uname))("recorder", unless_empty(capture.recorder_version));
    document("clock", unless_empty(capture.instances[0].clock))("unit", unit_name(capture.unit()))(
        "compression", name(capture.compression));
    add_totals(document("cpu_count", capture.cpu_count)("formats", recorded_types(capture.catalog).size()),
               info.total());
    if (capture.perf) {
        document("pipe_form", capture.perf->is_pipe_form)("hardware_trace_bytes", info.hardware_trace);
        document.list("opened", capture.perf->events,
                      [](JsonObject& entry, const PerfEvent& event) { entry("name", event.name); });
    }
    std::vector<std::vector<std::size_t>> lanes(info.plan->groups.size());
    for (std::size_t i = 0; i < info.lanes.size(); ++i) {
        if (!capture.perf || info.lanes[i].events + info.lanes[i].gaps != 0)
            lanes[info.plan->lanes[i].group].push_back(i);
    }
    auto own_lanes = lanes.begin();
    document.list("instances", info.plan->groups, [&](JsonObject& entry, const Plan::Group& group) {
        entry("name", group.instance->name);
        if (!capture.perf)
            entry("clock", unless_empty(group.instance->clock))("unit", unit_name(capture.unit(*group.instance)))(
                "subbuffer_size", group.instance->layout.size)("is_text", group.instance->text.has_value());
        entry.list("cpus", *own_lanes++, [&](JsonObject& cpu, std::size_t lane) {
            add_totals(cpu("cpu", info.plan->lanes[lane].cpu), info.lanes[lane])("subbuffers", info.lanes[lane].pages);
        });
    });
    return document.text();
}

std::string json_text(const std::vector<FormatEntry>& formats, bool with_gaps) {
    JsonObject document;
    if (with_gaps) document("total", formats.size())("evaluate_fully", formats.size() - count_with_gaps(formats));
    document.list("formats", formats, [&](JsonObject& entry, const FormatEntry& format) {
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

std::string json_text(const Explanation& explanation) {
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

std::string json_text(const Audit& audit) {
    JsonObject document;
    JsonObject counts;
    for (const auto& [kind, count] : audit.findings.counts) counts(std::string{kind}.c_str(), count);
    JsonObject span;
    document("events", audit.events)("unit", unit_name(audit.unit))
        .object("common_span", add_span(span, audit.common_span))
        .object("counts", counts);
    document.list("findings", audit.findings.listed, [](JsonObject& entry, const Finding& finding) {
        entry("kind", finding.kind)("cpu", finding.cpu)("offset", finding.offset)("ts", finding.time)("message",
                                                                                                      finding.message);
        if (!finding.instance.empty()) entry("instance", finding.instance);
        if (!finding.event.empty()) entry("event", finding.event);
        if (finding.count) entry("count", finding.count);
    });
    return document.text();
}

std::string json_text(const Latencies& latencies) {
    const Distribution& all = latencies.distribution;
    const auto known = [&](std::uint64_t value) { return all.count() == 0 ? std::nullopt : std::optional{value}; };
    JsonObject document;
    document("start_event", latencies.first_event)("end_event", latencies.second_event)("unit",
                                                                                        unit_name(latencies.unit));
    document("count", all.count())("min_ns", known(all.least()))("mean_ns", known(all.mean()))(
        "p50_ns", known(all.percentile(500)));
    document("p99_ns", known(all.percentile(990)))("p999_ns", known(all.percentile(999)))("max_ns", known(all.most()));
    document("set_aside", latencies.across_losses + latencies.before_all_cpus)("across_lost_events",
                                                                               latencies.across_losses);
    document("before_all_cpus", latencies.before_all_cpus)("unpaired", latencies.unpaired);
    document.list("histogram", all.histogram(), [](JsonObject& entry, const Distribution::Bucket& bucket) {
        entry("from_ns", bucket.from)("below_ns", bucket.below)("count", bucket.count);
    });
    document.list("tasks", latencies.tasks, [](JsonObject& entry, const Latencies::Task& task) {
        add_task(entry, task)("count", task.count)("mean_ns", task.mean())("max_ns", task.most);
    });
    document.list("worst", latencies.worst, [](JsonObject& entry, const Latencies::Case& worst) {
        add_task(entry("latency_ns", worst.end - worst.start)("start_ts", worst.start)("end_ts", worst.end)("cpu",
                                                                                                            worst.cpu),
                 worst.task);
        const Latencies::Parts parts = worst.parts.value_or(Latencies::Parts{});
        if (worst.parts) entry("waker_ns", parts.waker)("unknown_ns", parts.unknown);
        entry.list("ran_instead", parts.instead, [](JsonObject& other, const Latencies::Turn& turn) {
            add_task(other, turn)("cpu", turn.cpu)("ns", turn.length);
        });
        entry("command", worst.command);
    });
    return document.text();
}

std::string json_text(const Stats& stats) {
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
        add_tally(entry("cpu", cpu.lane->cpu)("instance", cpu.lane->instance->name), {cpu.totals.events, cpu.weight});
        entry("lost", cpu.totals.lost)("gaps", cpu.totals.gaps)("activity", cpu.activity)("lost_in", cpu.lost);
    });
    document.list("functions", stats.functions, [](JsonObject& entry, const FunctionTime& function) {
        entry("name", function.name)("calls", function.calls)("total_ns", function.total)("self_ns", function.self);
    });
    if (stats.by.empty()) return document.text();
    document("by", stats.by).list("values", stats.values, [&](JsonObject& entry, const Stats::Row& row) {
        add_tally(entry("value", row.name), row.tally);
    });
    return document.text();
}

std::string json_text(const Counters& counters) {
    JsonObject document;
    document.list("events", counters.events, [](JsonObject& entry, const Counters::Event& event) {
        add_sum(entry("name", event.description->name)("leader", event.description->leader), event.total);
        if (!event.description->group_name.empty()) entry("group", event.description->group_name);
        entry.list("cpus", event.by_cpu,
                   [](JsonObject& part, const auto& cpu) { add_sum(part("cpu", cpu.first), cpu.second); });
        entry.list("intervals", event.by_interval, [](JsonObject& part, const auto& interval) {
            add_sum(part("end_ts", interval.first), interval.second);
        });
    });
    return document.text();
}

}  // namespace traceevt
