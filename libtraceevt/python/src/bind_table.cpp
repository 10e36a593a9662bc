// Tables as the capsules of Arrow's PyCapsule interface.
#include <cerrno>

#include "bindings.hpp"
#include "table_reader.hpp"

namespace traceevt::python {
namespace {

struct StreamState {
    explicit StreamState(const TableRequest& request) : reader(request) {}

    TableReader reader;
    std::string error;
};

StreamState& state_of(ArrowArrayStream* stream) {
    return *static_cast<StreamState*>(stream->private_data);
}

/// Consumers call from any thread, with the GIL or without it, and no exception may reach them.
template <class Work>
// NOLINTNEXTLINE(bugprone-exception-escape): better to end than to unwind through C.
int serve(ArrowArrayStream* stream, Work work) noexcept {
    std::optional<py::gil_scoped_release> released;
    if (PyGILState_Check() != 0) released.emplace();
    try {
        work(state_of(stream).reader);
        return 0;
    } catch (const std::bad_alloc&) {
        state_of(stream).error = "out of memory";
        return ENOMEM;
    } catch (const std::exception& error) {
        state_of(stream).error = valid_utf8(error.what());
        return EIO;
    }
}

ArrowArrayStream new_stream(const TableRequest& request) {
    return {
        .get_schema =
            [](ArrowArrayStream* self, ArrowSchema* out) {
                return serve(self, [&](TableReader& reader) { *out = reader.schema(); });
            },
        .get_next =
            [](ArrowArrayStream* self, ArrowArray* out) {
                return serve(self, [&](TableReader& reader) { *out = reader.next_batch(); });
            },
        .get_last_error = [](ArrowArrayStream* self) { return state_of(self).error.c_str(); },
        .release =
            [](ArrowArrayStream* self) {
                delete &state_of(self);
                self->release = nullptr;
            },
        .private_data = new StreamState{request},
    };
}

template <class Struct>
py::capsule capsule_of(const Struct& value, const char* name) {
    return py::capsule{new Struct{value}, name, [](void* pointer) {
                           const std::unique_ptr<Struct> owned{static_cast<Struct*>(pointer)};
                           if (owned->release != nullptr) owned->release(owned.get());
                       }};
}

}  // namespace

void bind_table(py::module_& module) {
    py::class_<TableRequest>(module, "Table")
        .def(py::init([](const Trace& trace, const EventType* type, const Selection& selection,
                         const std::optional<std::vector<std::string>>& columns, std::size_t batch_size) {
            // A bad filter should fail here, and not inside whatever reads the table.
            Selection trial = selection;
            trial.threads = 1;
            static_cast<void>(trace.events(trial));
            return TableRequest{trace, type, selection, columns, batch_size};
        }))
        .def("column_names", [](const TableRequest& request) { return TableReader{request}.column_names(); })
        .def("schema",
             [](const TableRequest& request) { return capsule_of(TableReader{request}.schema(), "arrow_schema"); })
        .def("stream",
             [](const TableRequest& request) { return capsule_of(new_stream(request), "arrow_array_stream"); });
}

}  // namespace traceevt::python
