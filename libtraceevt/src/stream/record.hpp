// An event, or a gap, on its way through the pipeline.
#pragma once

#include <cstring>
#include <optional>
#include <traceevt/field.hpp>

namespace traceevt {

/// What a consumer keeps in a Record between the pipeline's steps.
template <class T>
concept Annotation = std::is_class_v<T> && std::is_trivially_copyable_v<T> && sizeof(T) <= sizeof(std::uint64_t);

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

    /// Makes it an event with no marks. A temporary would be built in memory piece by piece, and stall when copied.
    [[gnu::always_inline]] void set_event(std::uint64_t at, Bytes bytes, std::uint16_t in_lane, std::uint16_t of_type) {
        time = at;
        data = bytes.data();
        size = static_cast<std::uint32_t>(bytes.size()) & 0xffffffU;
        marks = 0;
        lane = in_lane;
        type = of_type;
        annotation_bytes = 0;
    }

    /// The end of a gap in which `count` events were lost.
    static Record loss(std::uint64_t time, std::uint16_t lane, std::optional<std::uint64_t> count) {
        return {.time = time, .marks = Loss, .lane = lane, .annotation_bytes = count.value_or(kUnknownCount)};
    }

    [[nodiscard]] Bytes payload() const noexcept { return {data, size}; }
    [[nodiscard]] bool has(unsigned mark) const noexcept { return (marks & mark) != 0; }
    void set(Mark mark) noexcept { marks = marks | mark; }
    void hide_as_foreign() noexcept { marks = marks | Hidden | Foreign; }

    /// Of a loss.
    [[nodiscard]] std::optional<std::uint64_t> lost_count() const noexcept {
        return annotation_bytes == kUnknownCount ? std::nullopt : std::optional{annotation_bytes};
    }
    /// An event has one annotation at a time. Until it gets one, all members read as zero.
    template <Annotation T>
    void annotate(const T& value) noexcept {
        std::memcpy(&annotation_bytes, &value, sizeof value);
    }
    template <Annotation T>
    [[nodiscard]] T annotation() const noexcept {
        T value;
        std::memcpy(static_cast<void*>(&value), &annotation_bytes, sizeof value);
        return value;
    }

    std::uint64_t time;
    const std::byte* data;
    std::uint32_t size : 24;
    std::uint32_t marks : 8;
    std::uint16_t lane;
    std::uint16_t type;
    std::uint64_t annotation_bytes;

private:
    static constexpr std::uint64_t kUnknownCount = UINT64_MAX;
};

/// For a serial step that reads payloads. Another core has loaded them, so each would stall it.
[[gnu::always_inline]] inline void prefetch_ahead(std::span<const Record> records, const Record& current) {
    constexpr std::ptrdiff_t kAhead = 24;
    if (records.data() + records.size() - &current <= kAhead) return;
    const Record& later = (&current)[kAhead];
    __builtin_prefetch(later.data);
    __builtin_prefetch(later.data + (later.size == 0 ? 0 : later.size - 1U));
}

}  // namespace traceevt
