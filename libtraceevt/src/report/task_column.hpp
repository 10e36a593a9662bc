#pragma once

#include "base/digits.hpp"
#include "stream/task_book.hpp"

namespace traceevt {

/// `name-pid`, padded, with the text of recent tasks at hand. One to a thread and capture.
class TaskColumn {
public:
    enum class Shape : std::uint8_t { TraceCmd, Latency, Kernel, KernelGraph };
    static constexpr std::size_t kRoom = 2 * kCopyStep;

    TaskColumn(const TaskBook& book, Shape shape, bool for_terminal)
        : book_(&book), shape_(shape), for_terminal_(for_terminal) {}

    /// `number` is the record's place in the stream, and must not go down from call to call.
    [[gnu::always_inline]] char* write(char* at, std::int32_t pid, std::uint64_t number) {
        Slot& slot = slots_[static_cast<std::uint32_t>(pid) % slots_.size()];
        if (slot.pid != pid || slot.state != State::Named) [[unlikely]] {
            refresh(slot, pid, number);
        }
        std::memcpy(at, &slot, sizeof slot);
        return at + slot.size;
    }

    /// For a sample that brings the name itself.
    char* write(char* at, const SampleHeader& sample) {
        Sampled& last = sampled_[static_cast<std::uint32_t>(sample.pid) % sampled_.size()];
        if (last.slot.pid != sample.pid || last.name != sample.task) {
            last = {{.pid = sample.pid}, sample.task};
            last.slot.size = static_cast<std::uint8_t>(lay_out(last.slot.text.data(), sample.pid, sample.task_name()) -
                                                       last.slot.text.data());
        }
        std::memcpy(at, &last.slot, sizeof last.slot);
        return at + last.slot.size;
    }

private:
    enum class State : std::uint8_t { Empty, Unnamed, Named };
    struct Slot {
        std::array<char, 58> text{};
        std::uint8_t size = 0;
        State state = State::Empty;
        std::int32_t pid = 0;
    };

    struct Sampled {
        Slot slot;
        std::array<char, 16> name{};
    };

    char* lay_out(char* at, std::int32_t pid, std::string_view name) const;
    void refresh(Slot& slot, std::int32_t pid, std::uint64_t number);

    const TaskBook* book_;
    Shape shape_;
    bool for_terminal_;
    std::array<Slot, 512> slots_{};
    std::array<Sampled, 64> sampled_{};
};

}  // namespace traceevt
