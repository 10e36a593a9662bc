#include <traceevt/report.hpp>

#include "report/annotator.hpp"
#include "report/line_writer.hpp"
#include "report/preamble.hpp"
#include "stream/environments.hpp"

namespace traceevt {

static bool picks_events(const Selection& selection) {
    return !selection.types.empty() || !selection.filters.empty() || !selection.excluded.empty() ||
           !selection.file_filters.empty() || !selection.pids.empty() || !selection.task_names.empty() ||
           !selection.cpus.empty() || selection.from != 0 || selection.to != UINT64_MAX ||
           selection.without_hard_interrupts || selection.without_soft_interrupts;
}

void report(const Trace& trace, const Selection& selection, const ReportOptions& options, const Sink& destination) {
    if (options.kernel_layout && options.latency_format)
        throw Error("-l is a form of trace-cmd's layout; --layout kernel always has the flags");
    // A latency tracer's text is printed as it is, unless some of its events are asked for.
    Job job{trace, selection, {.several_files = true, .live_pages = true, .as_stored = !picks_events(selection)}};
    const Sink sink =
        options.for_terminal ? [&](std::string_view text) { destination(for_terminal(text)); } : destination;
    ReportSetup setup{job, options};
    sink(preamble(setup));
    for (const Plan::Group& group : job.plan().groups) {
        if (!group.instance->text) continue;
        copy_text(*group.instance, sink, job.run().on_damage);
        if (!options.kernel_layout) sink("\n");
    }
    Annotator annotator{setup};
    NameNumbers names;
    run_pipeline(*setup.plan,
                 {.with_origins = options.boundaries || options.debug,
                  .names = &*setup.names,
                  .make_renderer = [&] { return std::make_unique<LineWriter>(setup, names); },
                  .annotate = [&](RecordBatch& batch, const Merger& merger) { annotator.annotate(batch, merger); },
                  .write = [&](const RecordBatch& batch) { sink(batch.text.view()); }},
                 job.run());
    sink(annotator.summary());
    find_shared_damage(*setup.plan, setup.first_alike);
    job.note_what_samples_lack();
    job.finish();
}

}  // namespace traceevt
