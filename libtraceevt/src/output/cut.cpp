#include <fmt/core.h>

#include <traceevt/cut.hpp>

#include "base/limits.hpp"
#include "catalog/parts.hpp"
#include "output/dat_writer.hpp"
#include "output/learnt_names.hpp"
#include "stream/destination.hpp"

namespace traceevt {
namespace {

void require_ring_buffers(const Plan& plan) {
    const Capture& capture = *plan.captures[0];
    if (!capture.has_subbuffers()) {
        throw Error(capture.name, std::nullopt,
                    fmt::format("a {} file has no ring-buffer sub-buffers for a trace.dat to hold; `traceevt export` "
                                "takes the same selection",
                                capture.format_name()),
                    Error::Kind::Request);
    }
    if (std::ranges::any_of(plan.lanes, [](const Lane& lane) { return !lane.cpu; })) {
        throw Error(capture.name, std::nullopt, "bare pages do not tell which CPU they are from; say it with --cpu N");
    }
}

/// trace-cmd 3.4 prints nothing for an uncompressed file that has either of these.
void drop_what_needs_compression(Tables& tables, unsigned version, const Job& job) {
    const std::string why =
        version == 6 ? "version 6 has no place for it" : "trace-cmd cannot read an uncompressed file that has it";
    if (!tables.btf.empty()) job.notice("the BTF is left out: " + why);
    if (!tables.modules.empty()) job.notice("the list of modules is left out: " + why);
    tables.btf.clear();
    tables.modules.clear();
}

void note_what_changes(const Job& job, const Tables& tables) {
    const Plan& plan = job.plan();
    const Capture& capture = *plan.captures[0];
    if (!tables.btf.empty() && parts_of(capture.catalog).btf->size() > 1) {
        job.notice("the BTF of modules is left out: a trace.dat has a place for that of vmlinux alone");
    }
    const bool selects = plan.has_window() || !plan.cpus.empty() || !plan.keeps_all();
    for (const Plan::Group& group : plan.groups) {
        const Instance& instance = *group.instance;
        if (instance.text && selects) job.notice("a latency tracer's text has no records, and is copied whole");
    }
}

}  // namespace

void cut(const Trace& trace, const Selection& selection, const CutOptions& options, const OutputFile& file) {
    refuse_foreign_suffix(file.path, "csv json jsonl pftrace perfetto-trace",
                          "it writes a trace.dat, and `traceevt export` writes JSON Lines, CSV and Perfetto");
    if (options.version != 6 && options.version != 7)
        throw Error(fmt::format("a trace.dat has version 6 or 7, not {}", options.version));
    const bool is_version6 = options.version == 6;
    const Compression compression = options.compression.value_or(is_version6 ? Compression::None : Compression::Zstd);
    if (is_version6 && compression != Compression::None)
        throw Error("version 6 is never compressed; leave out --compression, or use --file-version 7");
    Job job{trace, selection, {.as_stored = true}};
    if (options.slim) job.expect_passes(2);
    require_ring_buffers(job.plan());
    if (is_version6) require_fit_in_version6(job.plan());
    DatWriter writer{job, compression, PendingFile{file.path, rules_for(file, job.capture())}};
    Tables tables = options.slim ? needed_tables(job.plan(), job.run()) : whole_tables(job.capture());
    // That takes several times as long, which is worth it only for a file that is to be sent.
    if (options.slim && tables.record_bytes < 8 * limits::kMiB) writer.pack_hard();
    if (!tables.task_names.empty() && !tables.task_names.ends_with('\n')) tables.task_names += '\n';
    tables.task_names += names_from_dropped_events(job.plan(), job.run().threads);
    if (compression == Compression::None) drop_what_needs_compression(tables, options.version, job);
    note_what_changes(job, tables);
    if (is_version6) {
        write_version6(writer, tables);
    } else {
        write_version7(writer, tables);
    }
    if (writer.is_empty()) job.notice("the selection has no records");
    writer.commit();
    job.finish();
}

}  // namespace traceevt
