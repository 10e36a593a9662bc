// traceevt._native: the C++ API nearly as it is. The package around it makes it Pythonic.
#include <traceevt/version.hpp>

#include "bindings.hpp"

namespace traceevt::python {
namespace {

using WithoutGil = py::call_guard<py::gil_scoped_release>;

void bind_errors(py::module_& module) {
    static const py::handle kError = py::exception<Error>{module, "Error"}.release();
    kError.doc() = "Unusable input, damage, or a request that the trace cannot meet.";
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            if (thrown) std::rethrow_exception(std::move(thrown));
        } catch (const Error& error) {
            const py::object raised = kError(to_str(error.what()));
            raised.attr("kind") = name(error.kind());
            raised.attr("file") = to_str(error.file());
            raised.attr("offset") = error.offset();
            raised.attr("cause") = to_str(error.cause());
            PyErr_SetObject(kError.ptr(), raised.ptr());
        }
    });
    py::class_<Damage>(module, "Damage", "A part of the input that could not be read.")
        .def_readonly("offset", &Damage::offset)
        .def_readonly("cpu", &Damage::cpu)
        .def_property_readonly("kind", [](const Damage& self) { return name(self.kind); })
        .def_property_readonly("file", [](const Damage& self) { return to_str(self.file); })
        .def_property_readonly("cause", [](const Damage& self) { return to_str(self.cause); })
        .def("__str__", [](const Damage& self) { return to_str(self.message()); })
        .def("__repr__", [](const Damage& self) { return to_str("<Damage " + self.message() + ">"); });
}

/// Those of all files. Throws Error, with the nearest name, if there are none.
std::vector<const EventType*> types_named(const Trace& trace, std::string_view pattern) {
    std::vector<const EventType*> types;
    for (const Trace& file : trace.files())
        std::ranges::copy(file.catalog().find_all(pattern), std::back_inserter(types));
    return types.empty() ? trace.catalog().event_types(pattern) : types;
}

void bind_trace(py::module_& module) {
    py::class_<EventType>(module, "EventType", "One event format.")
        .def_property_readonly("id", &EventType::id)
        .def_property_readonly("system", [](const EventType& self) { return to_str(self.system()); })
        .def_property_readonly("name", [](const EventType& self) { return to_str(self.name()); })
        .def_property_readonly("format", [](const EventType& self) { return to_str(self.text()); })
        .def_property_readonly("fields",
                               [](const EventType& self) {
                                   py::dict types;
                                   for (const Field& field : self.own_fields())
                                       types[to_str(field.name)] = to_str(field.type);
                                   return types;
                               })
        .def("__repr__",
             [](const EventType& self) { return to_str("<EventType " + self.system() + "/" + self.name() + ">"); });

    constexpr auto kKeepsTrace = py::return_value_policy::reference_internal;
    py::class_<Trace>(module, "Trace")
        .def_static("open", &Trace::open, WithoutGil{})
        .def_static(
            "from_bytes",
            [](std::string_view bytes, const OpenOptions& options) {
                return Trace::from_bytes(std::as_bytes(std::span{bytes}), options);
            },
            WithoutGil{})
        .def_static(
            "open_merged",
            [](const std::vector<std::pair<std::filesystem::path, OpenOptions>>& files) {
                std::vector<Input> inputs;
                for (const auto& [path, options] : files) inputs.push_back({path, options});
                return Trace::open_merged(inputs);
            },
            WithoutGil{})
        .def("types_named", types_named, kKeepsTrace)
        .def("event_type", py::overload_cast<std::string_view>(&Trace::event_type, py::const_), kKeepsTrace)
        .def(
            "event_types",
            [](const Trace& self) {
                return std::vector(self.catalog().event_types().begin(), self.catalog().event_types().end());
            },
            kKeepsTrace)
        .def("time_span", &Trace::time_span, WithoutGil{})
        .def("parse_time", &Trace::parse_time, WithoutGil{})
        .def("counts_ticks",
             [](const Trace& self, const std::optional<std::string>& instance) {
                 return self.unit(instance) == TimeUnit::Ticks;
             })
        .def("counts_nanoseconds", &Trace::counts_nanoseconds)
        .def("cpu_count", &Trace::cpu_count)
        .def("damage", &Trace::damage)
        .def("instances",
             [](const Trace& self) {
                 py::list names;
                 for (const std::string& instance : self.instances()) names.append(to_str(instance));
                 return names;
             })
        .def("task_name",
             [](const Trace& self, std::int32_t pid) { return to_str_or_none(self.catalog().task_name(pid)); })
        .def("symbol", [](const Trace& self, std::uint64_t address) {
            const std::optional<Symbol> symbol = self.catalog().symbol(address);
            return to_str_or_none(symbol ? std::optional{symbol->name} : std::nullopt);
        });
}

}  // namespace
}  // namespace traceevt::python

PYBIND11_MODULE(_native, module) {
    using namespace traceevt::python;
    module.attr("__version__") = traceevt::version();
    bind_errors(module);
    bind_trace(module);
    bind_requests(module);
    bind_events(module);
    bind_spans(module);
    bind_tables(module);
    bind_analyses(module);
    bind_outputs(module);
}
