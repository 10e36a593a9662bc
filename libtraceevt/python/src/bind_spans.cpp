// Queries for spans, and timelines.
#include <traceevt/timeline.hpp>

#include "interrupts.hpp"

namespace traceevt::python {

void bind_spans(py::module_& module) {
    py::class_<SpanQuery>(module, "SpanQuery")
        .def(py::init([](const std::optional<std::string>& kind, std::vector<std::string> between,
                         std::vector<std::string> keys) {
            return SpanQuery{kind ? span_kind_named(*kind) : SpanQuery{}.kind, std::move(between), std::move(keys)};
        }))
        .def_readwrite("over", &SpanQuery::over)
        .def("counts_ticks", [](const SpanQuery& self, bool clock_does) {
            return clock_does && duration_unit(self.kind, TimeUnit::Ticks) == TimeUnit::Ticks;
        });

    py::class_<Timeline>(module, "Timeline")
        .def(py::init([](const Trace& trace, const Selection& selection, std::optional<SpanQuery> spans) {
            const TimelineOptions options{std::move(spans)};
            return run_interruptibly(selection,
                                     [&](const Selection& chosen) { return timeline(trace, chosen, options); });
        }))
        .def("svg", [](const Timeline& self) { return to_svg(self); })
        .def("json", [](const Timeline& self) { return to_json(self); })
        .def("save", [](const Timeline& self, const Trace& trace, std::filesystem::path path, bool overwrite) {
            save_svg(self, trace, {std::move(path), overwrite});
        });
}

}  // namespace traceevt::python
