// Events one at a time. Each is a copy, since Python code keeps what it is given.
#include <fmt/core.h>

#include <deque>
#include <traceevt/printer.hpp>

#include "base/strings.hpp"
#include "bindings.hpp"
#include "decoder.hpp"

namespace traceevt::python {
namespace {

/// What the events of one pass share. The GIL guards it.
struct PassTools {
    explicit PassTools(const Trace& trace) : decoder(trace) {}

    Decoder decoder;
};

/// A sink for TypeDecoder.
class ObjectSink {
public:
    explicit ObjectSink(bool is_signed) : is_signed_(is_signed) {}

    void null() { values_.emplace_back(py::none{}); }
    void number(std::uint64_t value) {
        values_.emplace_back(is_signed_ ? py::int_{static_cast<std::int64_t>(value)} : py::int_{value});
    }
    void text(std::string_view value) { values_.emplace_back(to_str(value)); }
    void bytes(Bytes value) { values_.emplace_back(py::bytes{as_text(value)}); }
    ObjectSink& items() { return *this; }
    void end_list() { values_ = {py::cast(values_)}; }

    [[nodiscard]] py::object result() const { return values_.front(); }

private:
    bool is_signed_;
    std::vector<py::object> values_;
};

struct KeptEvent {
    KeptEvent(std::shared_ptr<PassTools> shared, const Event& event)
        : tools(std::move(shared)),
          type(event.type()),
          instance(&event.instance()),
          ts(event.timestamp()),
          cpu(event.cpu()),
          pid(event.pid()),
          comm(event.task_name()),
          is_loss(event.is_loss()),
          lost_count(event.lost_count()),
          period(event.period()),
          call_chain(event.call_chain().begin(), event.call_chain().end()),
          position(event.position()),
          payload(as_text(event.payload())) {}

    [[nodiscard]] py::object value(TypeDecoder& decoder, const Cell& cell) const {
        ObjectSink sink{has_sign(decoder.column(cell))};
        decoder.read(cell, as_bytes(payload), sink);
        return sink.result();
    }

    [[nodiscard]] py::dict fields() const {
        py::dict values;
        if (type == nullptr) return values;
        TypeDecoder& decoder = tools->decoder.of(*type, instance);
        for (const Cell& cell : decoder.cells()) values[to_str(cell.name)] = value(decoder, cell);
        return values;
    }

    [[nodiscard]] py::object field(const std::string& name) const {
        if (type == nullptr) throw py::key_error("a gap, or an event with no format, has no field '" + name + "'");
        TypeDecoder& decoder = tools->decoder.of(*type, instance);
        const auto cell = std::ranges::find(decoder.cells(), name, &Cell::name);
        if (cell != decoder.cells().end()) return value(decoder, *cell);
        const Field* common = type->find_field(name);
        if (common == nullptr || !common->is_number()) {
            std::vector<std::string_view> names;
            for (const Cell& known : decoder.cells()) names.emplace_back(known.name);
            throw py::key_error(
                valid_utf8(fmt::format("{} has no field '{}'{}", type->name(), name, suggestion(name, names))));
        }
        ObjectSink sink{common->is_signed};
        const std::optional<std::uint64_t> number = common->number(as_bytes(payload));
        number ? sink.number(*number) : sink.null();
        return sink.result();
    }

    [[nodiscard]] std::string_view text() const {
        if (type == nullptr) return is_loss ? "" : "?";
        return tools->decoder.of(*type, instance).text(as_bytes(payload), ts);
    }

    [[nodiscard]] std::string summary() const {
        const std::string_view name = type != nullptr ? std::string_view{type->name()}
                                      : is_loss       ? "(lost events)"
                                                      : "(no format)";
        return fmt::format("<Event {} ts={} cpu={} pid={}: {}>", name, ts, cpu_text(cpu), pid, printable(text()));
    }

    std::shared_ptr<PassTools> tools;
    const EventType* type;
    const std::string* instance;
    std::uint64_t ts;
    std::optional<std::uint32_t> cpu;
    std::int32_t pid;
    std::optional<std::string> comm;
    bool is_loss;
    std::optional<std::uint64_t> lost_count;
    std::uint64_t period;
    std::vector<std::uint64_t> call_chain;
    Position position;
    std::string payload;
};

class EventIterator {
public:
    EventIterator(const Trace& trace, Events events)
        : tools_(std::make_shared<PassTools>(trace)), events_(std::move(events)) {}

    KeptEvent next() {
        if (is_reading_) throw py::value_error("this iterator is already running; give each thread its own");
        if (ready_.empty() && events_) read_ahead();
        if (ready_.empty() && failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
        if (ready_.empty()) throw py::stop_iteration();
        KeptEvent event = std::move(ready_.front());
        ready_.pop_front();
        return event;
    }

private:
    /// Taking the GIL back can cost milliseconds, so it is not done for each event.
    void read_ahead() {
        constexpr std::size_t kAhead = 1024;
        is_reading_ = true;
        try {
            const py::gil_scoped_release released;
            while (events_ && ready_.size() < kAhead) {
                const Event* event = events_->next();
                event != nullptr ? static_cast<void>(ready_.emplace_back(tools_, *event)) : events_.reset();
            }
        } catch (...) {
            failure_ = std::current_exception();
            events_.reset();
        }
        is_reading_ = false;
    }

    std::shared_ptr<PassTools> tools_;
    std::optional<Events> events_;
    std::deque<KeptEvent> ready_;
    std::exception_ptr failure_;
    bool is_reading_ = false;
};

}  // namespace

void bind_events(py::module_& module) {
    using PositionTuple = std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>;
    py::class_<KeptEvent>(module, "Event",
                          "One event, or a gap where events were lost. `event[name]` is a field's value.")
        .def_readonly("ts", &KeptEvent::ts)
        .def_readonly("cpu", &KeptEvent::cpu)
        .def_readonly("pid", &KeptEvent::pid)
        .def_readonly("is_loss", &KeptEvent::is_loss)
        .def_readonly("lost_count", &KeptEvent::lost_count)
        .def_readonly("period", &KeptEvent::period)
        .def_readonly("call_chain", &KeptEvent::call_chain)
        .def_property_readonly("comm", [](const KeptEvent& self) { return to_str_or_none(self.comm); })
        .def_property_readonly("instance", [](const KeptEvent& self) { return to_str(*self.instance); })
        .def_property_readonly("system",
                               [](const KeptEvent& self) {
                                   return self.type != nullptr ? py::object{to_str(self.type->system())} : py::none{};
                               })
        .def_property_readonly("name",
                               [](const KeptEvent& self) {
                                   return self.type != nullptr ? py::object{to_str(self.type->name())} : py::none{};
                               })
        .def_property_readonly("position",
                               [](const KeptEvent& self) {
                                   return PositionTuple{self.position.stream, self.position.block,
                                                        self.position.offset};
                               })
        .def_property_readonly("payload", [](const KeptEvent& self) { return py::bytes{self.payload}; })
        .def_property_readonly("text", [](const KeptEvent& self) { return to_str(self.text()); })
        .def_property_readonly("fields", &KeptEvent::fields)
        .def("__getitem__", &KeptEvent::field)
        .def("__repr__", [](const KeptEvent& self) { return to_str(self.summary()); });

    py::class_<EventIterator>(module, "Events")
        .def(py::init([](const Trace& trace, const Selection& selection) {
            return std::make_unique<EventIterator>(trace, trace.events(selection));
        }))
        .def(py::init([](const Trace& trace, PositionTuple at) {
            const py::gil_scoped_release released;
            return std::make_unique<EventIterator>(trace,
                                                   trace.event_at({std::get<0>(at), std::get<1>(at), std::get<2>(at)}));
        }))
        .def("__iter__", [](py::object self) { return self; })
        .def("__next__", &EventIterator::next);
}

}  // namespace traceevt::python
