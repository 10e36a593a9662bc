// Reports, exports and cuts.
#include <traceevt/traceevt.hpp>

#include "interrupts.hpp"

namespace traceevt::python {
namespace {

/// It may be called from any thread. `write` stays the caller's, so that no copy is freed without the GIL.
Sink sink_calling(const py::function& write) {
    return [&write](std::string_view bytes) {
        const py::gil_scoped_acquire acquired;
        write(py::bytes{bytes});
    };
}

void run_report(const Trace& trace, const Selection& selection, const ReportOptions& options,
                const py::function& write) {
    run_interruptibly(selection, [&](const Selection& chosen) { report(trace, chosen, options, sink_calling(write)); });
}

void export_to_function(const Trace& trace, const Selection& selection, std::optional<ExportFormat> format,
                        const py::function& write) {
    run_interruptibly(selection,
                      [&](const Selection& chosen) { export_events(trace, chosen, {format}, sink_calling(write)); });
}

void export_to_file(const Trace& trace, const Selection& selection, std::optional<ExportFormat> format,
                    std::filesystem::path path, bool overwrite) {
    const OutputFile file{std::move(path), overwrite};
    run_interruptibly(selection, [&](const Selection& chosen) { export_events(trace, chosen, {format}, file); });
}

void run_cut(const Trace& trace, const Selection& selection, unsigned version, std::optional<Compression> compression,
             bool slim, std::filesystem::path path, bool overwrite) {
    const OutputFile file{std::move(path), overwrite};
    run_interruptibly(selection,
                      [&](const Selection& chosen) { cut(trace, chosen, {version, compression, slim}, file); });
}

}  // namespace

void bind_outputs(py::module_& module) {
    py::enum_<ExportFormat>(module, "ExportFormat")
        .value("jsonl", ExportFormat::JsonLines)
        .value("csv", ExportFormat::Csv)
        .value("perfetto", ExportFormat::Perfetto);
    py::enum_<Compression>(module, "Compression")
        .value("none", Compression::None)
        .value("zlib", Compression::Zlib)
        .value("zstd", Compression::Zstd);
    py::class_<ReportOptions>(module, "ReportOptions")
        .def(py::init())
        .def_readwrite("kernel_layout", &ReportOptions::kernel_layout)
        .def_readwrite("nanoseconds", &ReportOptions::nanoseconds)
        .def_readwrite("latency_format", &ReportOptions::latency_format)
        .def_readwrite("raw_fields", &ReportOptions::raw_fields)
        .def_readwrite("without_plugins", &ReportOptions::without_plugins)
        .def_readwrite("time_differences", &ReportOptions::time_differences)
        .def_readwrite("wakeups", &ReportOptions::wakeups)
        .def("set_plugin_option", &ReportOptions::set_plugin_option);
    module.def("report", run_report);
    module.def("export_to_function", export_to_function);
    module.def("export_to_file", export_to_file);
    module.def("cut", run_cut);
}

}  // namespace traceevt::python
