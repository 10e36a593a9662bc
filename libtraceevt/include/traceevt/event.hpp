/// @file
/// One record of a trace, as a view.
#pragma once

#include <compare>
#include <traceevt/catalog.hpp>

namespace traceevt {

/// Where a record is in its trace. Keep it, and give it to `Trace::event_at` to come back.
struct Position {
    std::uint32_t stream = 0;  ///< Which CPU's data.
    std::uint64_t block = 0;   ///< Which part of that.
    std::uint32_t offset = 0;  ///< Where in that part.

    /// Positions of one stream are in the order of its records.
    auto operator<=>(const Position&) const = default;
};

namespace detail {
class EventBatch;
}

/// An event, or a gap where events were lost. It, and each view that it returns, is valid until the iterator that gave
/// it moves on. Only `type()` and `instance()` live as long as the Trace.
class TRACEEVT_API Event {
public:
    /// After all corrections; in nanoseconds if `Trace::counts_nanoseconds()`. A gap has the time of its end.
    [[nodiscard]] std::uint64_t timestamp() const noexcept { return timestamp_; }
    /// Nothing where the capture does not tell.
    [[nodiscard]] std::optional<std::uint32_t> cpu() const noexcept;
    /// Empty for the top instance.
    [[nodiscard]] const std::string& instance() const noexcept;
    /// Its file's place among those that were merged.
    [[nodiscard]] std::size_t file() const noexcept;

    /// Gaps are delivered only if `Selection::losses` asks for them. They have no type and no payload.
    [[nodiscard]] bool is_loss() const noexcept { return payload_ == nullptr; }
    /// How many events a gap stands for, if the kernel could tell.
    [[nodiscard]] std::optional<std::uint64_t> lost_count() const noexcept;

    /// Null for a gap, or if the trace has no format for the record's id.
    [[nodiscard]] const EventType* type() const noexcept { return type_; }
    /// False for a type of another Trace, even if it has the same id.
    [[nodiscard]] bool is(const EventType& type) const noexcept { return type_ == &type; }
    /// The record's bytes, from its common fields on.
    [[nodiscard]] Bytes payload() const noexcept { return {payload_, size_}; }

    /// The field's value. Throws Error if the event is of another type or trace, or too short to hold it.
    template <class T>
    [[nodiscard]] T operator[](const TypedField<T>& field) const {
        if (!is(field.type())) detail::throw_not_in_record(field.type(), field.field());
        return field.read(payload());
    }

    /// The thread that was running. -1 for a gap.
    [[nodiscard]] std::int32_t pid() const noexcept;
    /// From the saved names, from scheduler events before it, or from perf's own records.
    [[nodiscard]] std::optional<std::string_view> task_name() const;

    /// What the event weighs: a perf sample's own period, otherwise 1.
    [[nodiscard]] std::uint64_t period() const noexcept;
    /// A perf sample's addresses, innermost first. Empty for other events.
    [[nodiscard]] std::span<const std::uint64_t> call_chain() const noexcept;
    /// For each of those addresses, what to ask `Catalog::symbol` for. An address alone does not name a process's code.
    [[nodiscard]] std::span<const std::uint64_t> frame_keys() const noexcept;

    /// It does not depend on the selection.
    [[nodiscard]] Position position() const noexcept;

private:
    friend class detail::EventBatch;

    std::uint64_t timestamp_ = 0;
    const std::byte* payload_ = nullptr;
    const EventType* type_ = nullptr;
    const detail::EventBatch* batch_ = nullptr;
    std::uint32_t size_ = 0;
    std::uint32_t index_ = 0;
};

/// Some events that follow one another in time, for `Trace::for_each_batch`.
struct Batch {
    std::uint64_t number = 0;  ///< Batches count from 0 in the order of their events. Some numbers may be left out.
    std::span<const Event> events;  ///< Valid during the call.
};

}  // namespace traceevt
