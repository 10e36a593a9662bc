// Events one at a time. Each is a copy, since Python code keeps what it is given.
#include <deque>
#include <traceevt/values.hpp>

#include "interrupts.hpp"

namespace traceevt::python {
namespace {

struct ObjectMaker {
    py::object operator()(std::monostate /*nothing*/) const { return py::none{}; }
    py::object operator()(std::integral auto number) const { return py::int_{number}; }
    py::object operator()(const std::string& text) const { return to_str(text); }
    py::object operator()(const std::optional<std::string>& text) const { return to_str_or_none(text); }
    py::object operator()(const std::vector<std::byte>& bytes) const { return to_bytes(bytes); }
    template <class Element>
    py::object operator()(const std::vector<Element>& elements) const {
        py::list list;
        for (const Element& element : elements) list.append((*this)(element));
        return list;
    }
};

struct KeptEvent {
    KeptEvent(std::shared_ptr<ValueReader> shared, const Event& event)
        : reader(std::move(shared)),
          type(event.type()),
          instance(event.instance()),
          file(event.file()),
          ts(event.timestamp()),
          cpu(event.cpu()),
          pid(event.pid()),
          comm(event.task_name()),
          is_loss(event.is_loss()),
          lost_count(event.lost_count()),
          period(event.period()),
          call_chain(event.call_chain().begin(), event.call_chain().end()),
          position(event.position()),
          payload(event.payload().begin(), event.payload().end()) {}

    [[nodiscard]] RawEvent raw() const { return {type, payload, ts, instance, file}; }

    [[nodiscard]] py::dict fields() const {
        py::dict values;
        for (const auto& [name, value] : reader->values(raw())) values[to_str(name)] = std::visit(ObjectMaker{}, value);
        return values;
    }

    [[nodiscard]] py::object field(std::string_view name) const {
        try {
            return std::visit(ObjectMaker{}, reader->value(raw(), name));
        } catch (const Error& error) {
            throw py::key_error(valid_utf8(error.what()));
        }
    }

    [[nodiscard]] std::string_view text() const { return is_loss ? "" : reader->text(raw()); }

    [[nodiscard]] std::string summary() const {
        std::string name = is_loss ? "(lost events)" : "(no format)";
        if (type != nullptr) name = type->name();
        return "<Event " + name + " ts=" + std::to_string(ts) + " cpu=" + (cpu ? std::to_string(*cpu) : "?") +
               " pid=" + std::to_string(pid) + ": " + printable(text()) + ">";
    }

    /// The events of one pass share it, and the GIL guards it. It keeps `type` and `instance` valid.
    std::shared_ptr<ValueReader> reader;
    const EventType* type;
    std::string_view instance;
    std::size_t file;
    std::uint64_t ts;
    std::optional<std::uint32_t> cpu;
    std::int32_t pid;
    std::optional<std::string> comm;
    bool is_loss;
    std::optional<std::uint64_t> lost_count;
    std::uint64_t period;
    std::vector<std::uint64_t> call_chain;
    Position position;
    std::vector<std::byte> payload;
};

class EventIterator {
public:
    EventIterator(const Trace& trace, Selection selection)
        : reader_(std::make_shared<ValueReader>(trace)), pass_(selection) {
        pass_.run([&] { events_ = trace.events(selection); });
    }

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
        is_reading_ = true;
        try {
            pass_.run([&] { copy_events(); });
        } catch (...) {
            is_reading_ = false;
            throw;
        }
        is_reading_ = false;
        // Python raises it on the way back, and the event that is returned would be lost.
        Interruptible::raise_pending_signals();
    }

    void copy_events() {
        constexpr std::size_t kAhead = 1024;
        try {
            while (ready_.size() < kAhead) {
                const Event* event = events_->next();
                if (event == nullptr) return events_.reset();
                ready_.emplace_back(reader_, *event);
            }
        } catch (...) {
            failure_ = std::current_exception();
            events_.reset();
        }
    }

    std::shared_ptr<ValueReader> reader_;
    Interruptible pass_;
    std::optional<Events> events_;
    std::deque<KeptEvent> ready_;
    std::exception_ptr failure_;
    bool is_reading_ = false;
};

using PositionTuple = std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>;

KeptEvent event_at(const Trace& trace, PositionTuple at) {
    const py::gil_scoped_release released;
    Events events = trace.event_at({std::get<0>(at), std::get<1>(at), std::get<2>(at)});
    return {std::make_shared<ValueReader>(trace), *events.next()};
}

}  // namespace

void bind_events(py::module_& module) {
    py::class_<KeptEvent>(module, "Event",
                          "One event, or a gap where events were lost. `event[name]` is a field's value.")
        .def_readonly("ts", &KeptEvent::ts)
        .def_readonly("cpu", &KeptEvent::cpu)
        .def_readonly("pid", &KeptEvent::pid)
        .def_readonly("file", &KeptEvent::file)
        .def_readonly("is_loss", &KeptEvent::is_loss)
        .def_readonly("lost_count", &KeptEvent::lost_count)
        .def_readonly("period", &KeptEvent::period)
        .def_readonly("call_chain", &KeptEvent::call_chain)
        .def_property_readonly("comm", [](const KeptEvent& self) { return to_str_or_none(self.comm); })
        .def_property_readonly("instance", [](const KeptEvent& self) { return to_str(self.instance); })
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
        .def_property_readonly("payload", [](const KeptEvent& self) { return to_bytes(self.payload); })
        .def_property_readonly("text", [](const KeptEvent& self) { return to_str(self.text()); })
        .def_property_readonly("fields", &KeptEvent::fields)
        .def("__getitem__", &KeptEvent::field)
        .def("__repr__", [](const KeptEvent& self) { return to_str(self.summary()); });

    py::class_<EventIterator>(module, "Events")
        .def(py::init<const Trace&, Selection>())
        .def("__iter__", [](py::object self) { return self; })
        .def("__next__", &EventIterator::next);
    module.def("event_at", event_at);
}

}  // namespace traceevt::python
