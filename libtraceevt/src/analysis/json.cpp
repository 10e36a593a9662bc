// Each result as a JSON document with a final newline. docs/commands.md describes their keys, which are a promise.
#include <nlohmann/json.hpp>
#include <traceevt/traceevt.hpp>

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

JsonObject& add_totals(JsonObject& object, const EventCounts& totals) {
    return add_span(object, totals.span)("events", totals.events)("lost", totals.lost)("gaps", totals.gaps)(
        "uncounted_gaps", totals.uncounted_gaps);
}

template <class Task>
JsonObject& add_task(JsonObject& object, const Task& task) {
    return object("pid", task.pid)("comm", task.name);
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
    document("byte_order", info.abi.order == ByteOrder::Big ? "big" : "little")("long_size", info.abi.long_size);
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

std::string to_json(const Latencies& latencies) {
    const Latencies::Summary all = latencies.summary.value_or(Latencies::Summary{});
    const auto known = [&](std::uint64_t value) { return latencies.summary ? std::optional{value} : std::nullopt; };
    JsonObject document;
    document("start_event", latencies.start_event)("end_event", latencies.end_event)("unit", unit_name(latencies.unit));
    document("count", latencies.count)("min_ns", known(all.least))("mean_ns", known(all.mean))("p50_ns",
                                                                                               known(all.p50));
    document("p99_ns", known(all.p99))("p999_ns", known(all.p999))("max_ns", known(all.most));
    document("set_aside", latencies.across_losses + latencies.before_all_cpus)("across_lost_events",
                                                                               latencies.across_losses);
    document("before_all_cpus", latencies.before_all_cpus)("unpaired", latencies.unpaired);
    document.list("histogram", latencies.histogram, [](JsonObject& entry, const Latencies::Bucket& bucket) {
        entry("from_ns", bucket.from)("below_ns", bucket.below)("count", bucket.count);
    });
    document.list("tasks", latencies.tasks, [](JsonObject& entry, const Latencies::Task& task) {
        add_task(entry, task)("count", task.count)("mean_ns", task.mean())("max_ns", task.most);
    });
    document.list("worst", latencies.worst, [](JsonObject& entry, const Latencies::Case& worst) {
        entry("latency_ns", worst.end - worst.start)("start_ts", worst.start)("end_ts", worst.end)("cpu", worst.cpu);
        add_task(entry, worst);
        const Latencies::Parts parts = worst.parts.value_or(Latencies::Parts{});
        if (worst.parts) entry("waker_ns", parts.waker)("unknown_ns", parts.unknown);
        entry.list("ran_instead", parts.instead, [](JsonObject& other, const Latencies::Turn& turn) {
            add_task(other, turn)("cpu", turn.cpu)("ns", turn.length);
        });
        entry("command", worst.command);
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
    });
    if (stats.by.empty()) return document.text();
    document("by", stats.by).list("values", stats.values, [&](JsonObject& entry, const Stats::Row& row) {
        add_tally(entry("value", row.name), row.tally);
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
