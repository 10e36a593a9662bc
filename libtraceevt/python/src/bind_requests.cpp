// How a trace is opened, and what is selected from it.
#include "bindings.hpp"

namespace traceevt::python {

void bind_requests(py::module_& module) {
    py::class_<OpenOptions>(module, "OpenOptions")
        .def(py::init())
        .def_readwrite("formats", &OpenOptions::formats)
        .def_readwrite("btf", &OpenOptions::btf)
        .def_readwrite("kallsyms", &OpenOptions::kallsyms)
        .def_readwrite("symfs", &OpenOptions::symfs)
        .def_readwrite("buildid_dir", &OpenOptions::buildid_dir)
        .def_readwrite("itrace", &OpenOptions::itrace)
        .def_readwrite("page_size", &OpenOptions::page_size)
        .def_readwrite("long_size", &OpenOptions::long_size)
        .def_readwrite("cpu", &OpenOptions::cpu)
        .def_readwrite("raw_times", &OpenOptions::raw_times)
        .def_readwrite("without_date", &OpenOptions::without_date)
        .def_readwrite("starts_at_zero", &OpenOptions::starts_at_zero)
        .def_readwrite("time_offset", &OpenOptions::time_offset)
        .def_readwrite("ticks_per_second", &OpenOptions::ticks_per_second)
        .def_property(
            "big_endian", [](const OpenOptions& self) { return self.byte_order == ByteOrder::Big; },
            [](OpenOptions& self, bool big) { self.byte_order = big ? std::optional{ByteOrder::Big} : std::nullopt; });
    py::class_<Selection>(module, "Selection")
        .def(py::init())
        .def_readwrite("filters", &Selection::filters)
        .def_readwrite("excluded", &Selection::excluded)
        .def_readwrite("pids", &Selection::pids)
        .def_readwrite("task_names", &Selection::task_names)
        .def_readwrite("cpus", &Selection::cpus)
        .def_readwrite("instance", &Selection::instance)
        .def_readwrite("start", &Selection::from)
        .def_readwrite("end", &Selection::to)
        .def_readwrite("losses", &Selection::losses)
        .def_readwrite("on_damage", &Selection::on_damage)
        .def_readwrite("threads", &Selection::threads)
        .def_readwrite("without_hard_interrupts", &Selection::without_hard_interrupts)
        .def_readwrite("without_soft_interrupts", &Selection::without_soft_interrupts)
        .def_readwrite("on_progress", &Selection::on_progress)
        .def_property("on_notice", nullptr,
                      [](Selection& self, std::function<void(const std::string&)> hear) {
                          self.on_notice = [hear = std::move(hear)](const std::string& text) {
                              hear(valid_utf8(text));
                          };
                      })
        .def_property("types", nullptr,
                      [](Selection& self, std::vector<const EventType*> types) { self.types = std::move(types); });
}

}  // namespace traceevt::python
