// Each event is a packet of its own, so the bytes do not depend on where batches end. Each instance is a sequence,
// since one from an earlier boot has other symbols.
#include <fmt/core.h>

#include <protozero/pbf_writer.hpp>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "export/perfetto_body.hpp"
#include "export/perfetto_schema.hpp"
#include "export/perfetto_tracks.hpp"
#include "export/protobuf.hpp"
#include "stream/graph_fields.hpp"

namespace traceevt::perfetto {
namespace {

/// Bits of a record's `note`: what Perfetto must be told before it.
/// An event's annotation: what has to be described before it.
struct FirstSeen {
    bool task = false;
    bool function = false;
};

void add_text(protozero::pbf_writer& message, std::uint32_t field, std::string_view text) {
    TextBuffer clean;
    append_valid_utf8(clean, text);
    message.add_string(field, clean.view().data(), clean.size());
}

template <class Fill>
void write_packet(TextBuffer& out, std::uint32_t group, const Fill& fill) {
    std::string bytes;
    {
        protozero::pbf_writer trace{bytes};
        protozero::pbf_writer packet{trace, kTracePacket};
        packet.add_uint32(kPacketSequenceId, group + 1);
        fill(packet);
    }
    out.append(bytes);
}

/// For a file that does not state its release. The bits of a task's state have moved, and `sched_switch` shows how.
std::string release_for_task_states(const Catalog& catalog) {
    Release release = likely_release(catalog);
    const EventType* type = catalog.find("sched", "sched_switch");
    const std::string_view format = type == nullptr ? "" : type->print_format();
    if (format.contains(R"("I")")) {
        release = std::max(release, Release{4, 14});
    } else if (format.contains(R"("K")")) {
        release = format.contains("4096") ? Release{4, 9} : format.contains("2048") ? Release{4, 4} : Release{3, 10};
    }
    return fmt::format("{}.{}.0", release.major, release.minor);
}

std::uint32_t shown_cpu(const Lane& lane) {
    return lane.cpu < kPerfettoCpus ? lane.cpu.value_or(0) : 0;
}

void write_first_packets(TextBuffer& out, const ExportJob& job) {
    for (std::uint32_t group = 0; group < job.plan.groups.size(); ++group) {
        write_packet(out, group, [](protozero::pbf_writer& packet) {
            packet.add_uint32(kPacketSequenceFlags, kIncrementalStateCleared);
        });
    }
    // Perfetto reads a task's state by the kernel's release.
    const Catalog& catalog = job.capture->catalog;
    const std::string text =
        stated_release(catalog) ? parts_of(catalog).uname : "Linux ? " + release_for_task_states(catalog);
    const std::vector<std::string_view> uname = split(text, ' ');
    write_packet(out, 0, [&](protozero::pbf_writer& packet) {
        protozero::pbf_writer system{packet, kPacketSystemInfo};
        protozero::pbf_writer names{system, kSystemUtsname};
        add_text(names, kUtsnameSystem, uname[0]);
        add_text(names, kUtsnameRelease, uname[2]);
        if (uname.size() > 3) add_text(names, kUtsnameMachine, uname.back());
    });
}

/// The function that a record of the function graph tracer enters or leaves.
std::optional<std::uint64_t> graph_function(const GraphFields& graph, const Record& record) {
    const GraphFields::Kind* entry = graph.entry(record);
    const GraphFields::Kind* kind = entry != nullptr ? entry : graph.exit(record);
    return kind == nullptr ? std::nullopt : std::optional{graph.read(kind->function, record.data)};
}

/// Finds, in the serial step, the first record of each task and function. Its memory is bounded: what it forgets is
/// only told again.
class Newcomers {
public:
    Newcomers(const Plan& plan, const GraphFields& graph) : plan_(&plan), graph_(&graph) {}

    void mark(RecordBatch& batch) {
        for (Record& record : batch.records) {
            if (record.has(Record::Loss)) continue;
            const Lane& lane = plan_->lanes[record.lane];
            const std::uint64_t pid = static_cast<std::uint32_t>(pid_of(record, lane));
            // In a perf recording a task can change its name.
            const std::uint64_t name =
                lane.has_samples() ? std::hash<std::string_view>{}(sample_of(record, lane)->task_name()) : 0;
            FirstSeen first{.task = is_new(tasks_, pid, pid ^ name, 0)};
            if (const auto function = graph_function(*graph_, record)) {
                const std::uint64_t place = (*function + lane.group) * 0x9e3779b97f4a7c15 >> 40;
                first.function = is_new(functions_, place, *function, lane.group);
            }
            record.annotate(first);
        }
    }

private:
    using Table = std::vector<std::pair<std::uint64_t, std::uint32_t>>;
    static constexpr std::size_t kSlots = 1U << 16;

    static bool is_new(Table& table, std::uint64_t place, std::uint64_t key, std::uint32_t group) {
        const std::pair entry{key, group + 1};
        return std::exchange(table[place % kSlots], entry) != entry;
    }

    const Plan* plan_;
    const GraphFields* graph_;
    Table tasks_ = Table(kSlots);
    Table functions_ = Table(kSlots);
};

class PacketRenderer final : public ExportRenderer<PacketRenderer> {
public:
    PacketRenderer(const ExportJob& job, const GraphFields& graph, const TrackSources& tracks)
        : ExportRenderer(job), graph_(&graph), tracks_(&tracks), shapes_(job) {}

    void write(RecordBatch& batch, const Record& record, std::uint64_t number) {
        using namespace protobuf;
        TextBuffer& out = batch.text;
        const Lane& lane = lane_of(record);
        if (record.has(Record::Loss)) [[unlikely]]
            return write_loss(out, lane);
        PerfettoShape& shape = shapes_.of(record, lane);
        if (record.annotation<FirstSeen>().task) write_task_name(out, record, number);
        if (record.annotation<FirstSeen>().function) write_function_name(out, record, *shape.environment);

        body_.clear();
        const std::uint32_t message = shape.write(body_, record, lane, tracks_->makes_tracks(record.type, lane));
        const auto pid = static_cast<std::uint32_t>(pid_of(record, lane));
        const std::uint32_t cpu = shown_cpu(lane);
        const std::size_t event = number_size(kEventTimestamp, record.time) + number_size(kEventPid, pid) +
                                  nested_size(message, body_.size());
        const std::size_t bundle = number_size(kBundleCpu, cpu) + nested_size(kBundleEvent, event);
        const std::size_t packet =
            number_size(kPacketSequenceId, lane.group + 1) + nested_size(kPacketFtraceEvents, bundle);

        char* at = write_opening(out.room(packet + kFieldRoom), kTracePacket, packet);
        at = write_opening(write_number(at, kPacketSequenceId, lane.group + 1), kPacketFtraceEvents, bundle);
        at = write_opening(write_number(at, kBundleCpu, cpu), kBundleEvent, event);
        at = write_number(write_number(at, kEventTimestamp, record.time), kEventPid, pid);
        out.commit(write_padded(write_opening(at, message, body_.size()), body_.view().data(), body_.size()));
    }

private:
    [[gnu::noinline]] static void write_loss(TextBuffer& out, const Lane& lane) {
        write_packet(out, lane.group, [&](protozero::pbf_writer& packet) {
            protozero::pbf_writer bundle{packet, kPacketFtraceEvents};
            bundle.add_uint32(kBundleCpu, shown_cpu(lane));
            bundle.add_bool(kBundleLostEvents, true);
        });
    }

    /// A process tree would need each thread's process, which a trace does not hold.
    [[gnu::noinline]] void write_task_name(TextBuffer& out, const Record& record, std::uint64_t number) const {
        const Lane& lane = lane_of(record);
        const std::int32_t pid = pid_of(record, lane);
        const std::optional<std::string_view> name = job().tasks.name(record, lane, number);
        if (!name || pid <= 0) return;
        write_packet(out, lane.group, [&](protozero::pbf_writer& packet) {
            packet.add_uint64(kPacketTimestamp, record.time);
            protozero::pbf_writer rename{packet, kPacketTaskRename};
            rename.add_int64(kRenameThread, pid);
            add_text(rename, kRenameName, *name);
        });
    }

    /// The address serves as the symbol's id, because Perfetto names a slice by that id where there is no symbol.
    [[gnu::noinline]] void write_function_name(TextBuffer& out, const Record& record,
                                               const Environment& environment) const {
        const std::uint64_t address = graph_function(*graph_, record).value_or(0);
        const std::optional<Symbol> symbol = environment.symbol(address);
        if (!symbol) return;
        write_packet(out, lane_of(record).group, [&](protozero::pbf_writer& packet) {
            protozero::pbf_writer interned{packet, kPacketInternedData};
            protozero::pbf_writer entry{interned, kInternedKernelSymbols};
            entry.add_uint64(kStringId, address);
            add_text(entry, kStringText, symbol->name);
        });
    }

    const GraphFields* graph_;
    const TrackSources* tracks_;
    Shapes<PerfettoShape> shapes_;
    TextBuffer body_;
};

}  // namespace
}  // namespace traceevt::perfetto

namespace traceevt {

void export_perfetto(const Plan& plan, const Sink& sink, const RunOptions& run) {
    ExportJob job{plan};
    TextBuffer start;
    perfetto::write_first_packets(start, job);
    sink(start.view());
    const GraphFields graph{job.capture->catalog};
    perfetto::Newcomers newcomers{job.plan, graph};
    const perfetto::TrackSources tracks{plan};
    job.also_annotate = [&](RecordBatch& batch) { newcomers.mark(batch); };
    job.run<perfetto::PacketRenderer>([&](const RecordBatch& batch) { sink(batch.text.view()); }, run, graph, tracks);
}

}  // namespace traceevt
