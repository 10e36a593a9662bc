/// @file
/// The values of single events by name, for a program that does not know their fields in advance.
#pragma once

#include <traceevt/trace.hpp>
#include <variant>

namespace traceevt {

/// A field's value, as exports and tables have it. `std::monostate` is one that the file does not hold. Addresses are
/// unsigned. Text is as it was recorded, and need not be UTF-8.
using FieldValue =
    std::variant<std::monostate, std::int64_t, std::uint64_t, std::string, std::vector<std::byte>,
                 std::vector<std::int64_t>, std::vector<std::uint64_t>, std::vector<std::optional<std::string>>>;

/// One of an event's values.
struct NamedValue {
    /// That of a field; `NAME_symbol` for what the address in NAME leads to; `text` for what trace_printk or a marker
    /// wrote. It lives as long as the ValueReader.
    std::string_view name;
    FieldValue value;  ///< A copy.
};

/// What an event's values come from. A program that keeps a copy of the payload can read them after the pass.
struct RawEvent {
    const EventType* type = nullptr;  ///< As `Event::type`. Without one there are no values.
    Bytes payload = {};               ///< As `Event::payload`.
    std::uint64_t timestamp = 0;      ///< As `Event::timestamp`.
    std::string_view instance = {};   ///< As `Event::instance`. That of an earlier boot has its symbols elsewhere.
    std::size_t file = 0;             ///< As `Event::file`.

    /// It is valid as long as the event is.
    [[nodiscard]] static RawEvent of(const Event& event) {
        return {event.type(), event.payload(), event.timestamp(), event.instance(), event.file()};
    }
};

namespace detail {
class ValueTables;
}

/// Prepares each event type on first use, so each thread needs its own. It keeps the trace open.
class TRACEEVT_API ValueReader {
public:
    /// For the events of this trace.
    explicit ValueReader(const Trace& trace);
    /// It can be moved, but not copied.
    ValueReader(ValueReader&& other) noexcept;
    /// Takes over the other.
    ValueReader& operator=(ValueReader&& other) noexcept;
    ValueReader(const ValueReader&) = delete;
    ValueReader& operator=(const ValueReader&) = delete;
    ~ValueReader();

    /// All but the common fields, in the format's order.
    [[nodiscard]] std::vector<NamedValue> values(const RawEvent& event);
    /// The same.
    [[nodiscard]] std::vector<NamedValue> values(const Event& event) { return values(RawEvent::of(event)); }
    /// One of those, or a common field. Throws Error, with the nearest name, if there is none.
    [[nodiscard]] FieldValue value(const RawEvent& event, std::string_view name);
    /// The same.
    [[nodiscard]] FieldValue value(const Event& event, std::string_view name) {
        return value(RawEvent::of(event), name);
    }
    /// The text as the kernel prints it, or `?` if there is no type. It is valid until the next call.
    [[nodiscard]] std::string_view text(const RawEvent& event);

private:
    std::unique_ptr<detail::ValueTables> tables_;
};

}  // namespace traceevt
