// One record of a trace, as a view.
#pragma once

#include <compare>
#include <traceevt/catalog.hpp>

namespace traceevt {

/// Where a record is in its trace. Keep it, and give it to `Trace::event_at` to come back.
struct Position {
    std::uint32_t stream = 0;
    std::uint64_t block = 0;
    std::uint32_t offset = 0;

    auto operator<=>(const Position&) const = default;
};

namespace detail {

/// For the library's own use.
struct Record {
    enum Mark : std::uint8_t {
        Loss = 1,
        AfterLoss = 2,
        FirstInPage = 4,
        /// Not to be shown, but still to be seen by whatever looks ahead.
        Hidden = 8,
        /// Hidden because it is of a task or CPU that is not selected.
        Foreign = 16,
        /// The pipeline's serial step has work to do on it.
        Pending = 32,
        Folded = 64,
        FirstOfCpu = 128,
    };
    static constexpr std::uint64_t kUnknownCount = UINT64_MAX;

    std::uint64_t time;
    const std::byte* data;
    std::uint32_t size : 24;
    std::uint32_t marks : 8;
    std::uint16_t lane;
    std::uint16_t type;
    /// A loss's count. Otherwise free for the consumer.
    std::uint64_t note;

    [[nodiscard]] Bytes payload() const noexcept { return {data, size}; }
    [[nodiscard]] bool has(unsigned mark) const noexcept { return (marks & mark) != 0; }
    void set(Mark mark) noexcept { marks = marks | mark; }
    void hide_as_foreign() noexcept { marks = marks | Hidden | Foreign; }
};

class EventSource;

}  // namespace detail

/// An event, or a gap where events were lost. It, and each view that it returns, is valid until the iterator that gave
/// it moves on. Only `type()` and `instance()` live as long as the Trace.
class TRACEEVT_API Event {
public:
    /// After all corrections; in nanoseconds if `Trace::counts_nanoseconds()`. A gap has the time of its end.
    [[nodiscard]] std::uint64_t timestamp() const noexcept { return record_->time; }
    /// Nothing where the capture does not tell.
    [[nodiscard]] std::optional<std::uint32_t> cpu() const noexcept;
    /// Empty for the top instance.
    [[nodiscard]] const std::string& instance() const noexcept;

    /// Gaps are delivered only if `Selection::losses` asks for them. They have no type and no payload.
    [[nodiscard]] bool is_loss() const noexcept { return record_->has(detail::Record::Loss); }
    /// How many events a gap stands for, if the kernel could tell.
    [[nodiscard]] std::optional<std::uint64_t> lost_count() const noexcept;

    /// Null for a gap, or if the trace has no format for the record's id.
    [[nodiscard]] const EventType* type() const noexcept;
    /// False for a type of another Trace, even if it has the same id.
    [[nodiscard]] bool is(const EventType& type) const noexcept {
        return record_->type == type.id() && type.id() < types_.size() && types_[type.id()] == &type && !is_loss();
    }
    [[nodiscard]] Bytes payload() const noexcept { return record_->payload(); }
    /// The field's value. Throws Error if the event is of another type, or too short to hold it.
    template <class T>
    [[nodiscard]] T operator[](const TypedField<T>& field) const {
        if (!is(field.type())) detail::throw_not_in_record(field.type(), field.field());
        return field.read(payload());
    }

    /// The thread that was running. -1 for a gap.
    [[nodiscard]] std::int32_t pid() const noexcept;
    /// From the saved names, from scheduler events that were delivered before, or from perf's own records.
    [[nodiscard]] std::optional<std::string_view> task_name() const;
    /// What the event weighs: a perf sample's own period, otherwise 1.
    [[nodiscard]] std::uint64_t period() const noexcept;
    /// A perf sample's addresses, innermost first. Empty for other events.
    [[nodiscard]] std::span<const std::uint64_t> call_chain() const noexcept;

    [[nodiscard]] Position position() const noexcept;

private:
    friend class Events;
    friend class Printer;

    const detail::Record* record_ = nullptr;
    const detail::EventSource* source_ = nullptr;
    /// By id.
    std::span<const EventType* const> types_;
};

}  // namespace traceevt
