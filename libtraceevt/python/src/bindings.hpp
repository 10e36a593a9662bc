// The parts of the module, and what they share.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <traceevt/text.hpp>
#include <traceevt/trace.hpp>

namespace traceevt::python {

namespace py = pybind11;

void bind_analyses(py::module_& module);
void bind_events(py::module_& module);
void bind_outputs(py::module_& module);
void bind_requests(py::module_& module);
void bind_spans(py::module_& module);
void bind_tables(py::module_& module);

/// Text from a trace can hold any bytes, and a `str` cannot.
inline py::str to_str(std::string_view text) {
    const bool is_ascii = std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
    return is_ascii ? py::str{text} : py::str{valid_utf8(text)};
}

inline py::object to_str_or_none(std::optional<std::string_view> text) {
    return text ? py::object{to_str(*text)} : py::none{};
}

inline py::bytes to_bytes(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace traceevt::python
