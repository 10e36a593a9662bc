#include <traceevt/report.hpp>

#include "report/annotator.hpp"
#include "report/line_writer.hpp"
#include "report/preamble.hpp"

namespace traceevt {

void report(const Trace& trace, const Selection& selection, const ReportOptions& options, const Sink& destination) {
    if (options.kernel_layout && options.latency_format)
        throw Error("-l is a form of trace-cmd's layout; --layout kernel always has the flags");
    Job job{trace, selection, {.several_files = true, .live_pages = true}};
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
    job.finish();
}

}  // namespace traceevt
