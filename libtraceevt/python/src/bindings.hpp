// The parts of the module, and what they share.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "base/escape.hpp"

namespace traceevt::python {

namespace py = pybind11;

void bind_events(py::module_& module);
void bind_table(py::module_& module);

inline std::string valid_utf8(std::string_view text) {
    TextBuffer valid;
    append_valid_utf8(valid, text);
    return std::string{valid.view()};
}

/// Text from a trace can hold any bytes, and a `str` cannot.
inline py::str to_str(std::string_view text) {
    const bool is_ascii = std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
    return is_ascii ? py::str{text} : py::str{valid_utf8(text)};
}

inline py::object to_str_or_none(std::optional<std::string_view> text) {
    return text ? py::object{to_str(*text)} : py::none{};
}

}  // namespace traceevt::python
