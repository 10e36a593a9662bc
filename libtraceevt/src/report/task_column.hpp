#pragma once

#include "base/digits.hpp"
#include "stream/task_book.hpp"

namespace traceevt {

/// `name-pid`, padded, with the text of recent tasks at hand. One to a thread and capture.
class TaskColumn {
public:
    enum class Shape : std::uint8_t { TraceCmd, Latency, Kernel, KernelGraph };
    static constexpr std::size_t kRoom = 2 * kCopyStep;

    TaskColumn(const TaskBook& book, Shape shape) : book_(&book), shape_(shape) {}

    /// `number` is the record's place in the stream, and must not go down from call to call.
    [[gnu::always_inline]] char* write(char* at, std::int32_t pid, std::uint64_t number) {
        Slot& slot = slots_[static_cast<std::uint32_t>(pid) % slots_.size()];
        if (slot.pid != pid || slot.state != State::Named) [[unlikely]] {
            refresh(slot, pid, number);
        }
        std::memcpy(at, &slot, sizeof slot);
        return at + slot.size;
    }

    /// For a name that the record brings itself.
    char* write(char* at, std::int32_t pid, std::string_view name) const;

private:
    enum class State : std::uint8_t { Empty, Unnamed, Named };
    struct Slot {
        std::array<char, 58> text{};
        std::uint8_t size = 0;
        State state = State::Empty;
        std::int32_t pid = 0;
    };

    void refresh(Slot& slot, std::int32_t pid, std::uint64_t number);

    const TaskBook* book_;
    Shape shape_;
    std::array<Slot, 512> slots_{};
};

}  // namespace traceevt
