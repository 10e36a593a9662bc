// Tables and batches as the capsules of Arrow's PyCapsule interface.
#include <traceevt/table.hpp>

#include "interrupts.hpp"

namespace traceevt::python {
namespace {

template <class Struct>
py::capsule capsule_of(const Struct& value, const char* name) {
    return py::capsule{new Struct{value}, name, [](void* pointer) {
                           const std::unique_ptr<Struct> owned{static_cast<Struct*>(pointer)};
                           if (owned->release != nullptr) owned->release(owned.get());
                       }};
}

py::capsule stream_capsule(const TableBatch& layout, std::function<std::optional<TableBatch>()> next) {
    return capsule_of(to_arrow_stream(layout, std::move(next)), "arrow_array_stream");
}

class BatchSource {
public:
    BatchSource(const Trace& trace, std::vector<TableRequest> tables, Selection selection, std::size_t batch_size)
        : pass_(selection),
          reader_(pass_.run([&] { return TableReader{trace, std::move(tables), selection, batch_size}; })) {}

    [[nodiscard]] TableBatch layout(std::size_t table) const { return reader_.layout(table); }

    /// For Python, with the GIL.
    std::optional<TableBatch> next() {
        return pass_.run([&] { return reader_.next(); });
    }

    /// For a consumer of a stream, who calls from any thread, with the GIL or without it.
    std::optional<TableBatch> next_for_consumer() {
        if (was_interrupted_) throw Error("", std::nullopt, "the read was interrupted", Error::Kind::Cancelled);
        if (pass_.is_in_main_thread()) return next_in_main_thread();
        const Interruptible::Watch watch{pass_};
        std::optional<py::gil_scoped_release> released;
        if (PyGILState_Check() != 0) released.emplace();
        return reader_.next();
    }

private:
    /// A consumer would turn an error into an exception of its own. So on Ctrl-C the stream ends, and the signal is
    /// left pending: Python raises KeyboardInterrupt as the consumer returns, before any code sees its result.
    std::optional<TableBatch> next_in_main_thread() {
        const py::gil_scoped_acquire acquired;
        try {
            return next();
        } catch (const py::error_already_set& raised) {
            if (!raised.matches(PyExc_KeyboardInterrupt) || !pass_.has_default_handler()) throw;
        }
        was_interrupted_ = true;
        PyErr_SetInterrupt();
        return std::nullopt;
    }

    Interruptible pass_;
    TableReader reader_;
    bool was_interrupted_ = false;
};

}  // namespace

void bind_tables(py::module_& module) {
    py::enum_<TableRequest::Rows>(module, "RowKind")
        .value("events", TableRequest::Rows::Events)
        .value("call_chains", TableRequest::Rows::CallChains)
        .value("subbuffers", TableRequest::Rows::SubBuffers)
        .value("spans", TableRequest::Rows::Spans);
    py::class_<TableRequest>(module, "TableRequest")
        .def(py::init(
            [](TableRequest::Rows rows, const EventType* type, std::optional<std::vector<std::string>> columns) {
                return TableRequest{type, std::move(columns), rows};
            }))
        .def_readwrite("spans", &TableRequest::spans);

    py::class_<TableBatch>(module, "Batch")
        .def_readonly("table", &TableBatch::table)
        .def_readonly("rows", &TableBatch::rows)
        .def("column_names",
             [](const TableBatch& self) {
                 py::list names;
                 for (const TableColumn& column : self.columns) names.append(to_str(column.name));
                 return names;
             })
        .def("schema", [](const TableBatch& self) { return capsule_of(to_arrow_schema(self), "arrow_schema"); })
        .def("stream", [](const TableBatch& layout, std::vector<TableBatch> batches) {
            return stream_capsule(layout, [batches = std::move(batches), done = std::size_t{0}]() mutable {
                return done == batches.size() ? std::nullopt : std::optional{std::move(batches[done++])};
            });
        });

    py::class_<BatchSource, std::shared_ptr<BatchSource>>(module, "TableReader")
        .def(py::init<const Trace&, std::vector<TableRequest>, Selection, std::size_t>())
        .def("layout", &BatchSource::layout)
        .def("next", &BatchSource::next)
        .def("stream", [](const std::shared_ptr<BatchSource>& self) {
            return stream_capsule(self->layout(0), [self] { return self->next_for_consumer(); });
        });
}

}  // namespace traceevt::python
