#include "output/cut.hpp"

#include <fmt/core.h>

#include "catalog/parts.hpp"
#include "output/dat_writer.hpp"

namespace traceevt {
namespace {

void require_ring_buffers(const Plan& plan) {
    const Capture& capture = *plan.captures[0];
    if (capture.perf) {
        throw Error(capture.name, std::nullopt,
                    "this is a perf.data file, whose samples a trace.dat cannot hold; `traceevt export` takes the "
                    "same selection");
    }
    if (std::ranges::any_of(plan.lanes, [](const Lane& lane) { return !lane.cpu; })) {
        throw Error(capture.name, std::nullopt, "bare pages do not tell which CPU they are from; say it with --cpu N");
    }
}

/// trace-cmd 3.4 prints nothing for an uncompressed file that has either of these.
void drop_what_needs_compression(Tables& tables, const CutOptions& options) {
    const std::string why = options.version == 6 ? "version 6 has no place for it"
                                                 : "trace-cmd cannot read an uncompressed file that has it";
    if (!tables.btf.empty()) options.on_notice("the BTF is left out: " + why);
    if (!tables.modules.empty()) options.on_notice("the list of modules is left out: " + why);
    tables.btf.clear();
    tables.modules.clear();
}

void note_what_changes(const Plan& plan, const Tables& tables, const CutOptions& options) {
    const Capture& capture = *plan.captures[0];
    if (!tables.btf.empty() && capture.catalog.parts().btf->size() > 1) {
        options.on_notice("the BTF of modules is left out: a trace.dat has a place for that of vmlinux alone");
    }
    const bool selects = plan.has_window() || !plan.cpus.empty() || !plan.keeps_all();
    for (const Plan::Group& group : plan.groups) {
        const Instance& instance = *group.instance;
        if (instance.text && selects) options.on_notice("a latency tracer's text has no records, and is copied whole");
    }
}

}  // namespace

void cut(const Plan& plan, const CutOptions& options, const RunOptions& run) {
    require_ring_buffers(plan);
    if (options.version == 6) require_fit_in_version6(plan);
    DatWriter writer{plan, options, run};
    Tables tables = options.slim ? needed_tables(plan, run) : whole_tables(*plan.captures[0]);
    if (options.compression == Compression::None) drop_what_needs_compression(tables, options);
    note_what_changes(plan, tables, options);
    options.version == 6 ? write_version6(writer, tables) : write_version7(writer, tables);
    if (writer.is_empty()) options.on_notice("the selection has no records");
    writer.commit();
}

}  // namespace traceevt
