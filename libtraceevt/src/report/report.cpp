#include "report/report.hpp"

#include "report/annotator.hpp"
#include "report/line_writer.hpp"
#include "report/preamble.hpp"

namespace traceevt {

void write_report(const Plan& plan, const ReportOptions& options, const Sink& sink, const RunOptions& run) {
    ReportSetup setup{plan, options};
    sink(preamble(setup));
    for (const Plan::Group& group : plan.groups) {
        if (!group.instance->text) continue;
        copy_text(*group.instance, sink, run.on_damage);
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
                 run);
    sink(annotator.summary());
}

}  // namespace traceevt
