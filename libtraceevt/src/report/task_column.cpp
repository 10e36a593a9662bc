#include "report/task_column.hpp"

#include "base/escape.hpp"
#include "names/task_names.hpp"

namespace traceevt {

char* TaskColumn::lay_out(char* at, std::int32_t pid, std::string_view name) const {
    std::array<char, kRoom> number{};
    const std::string_view digits{number.data(), write_signed(number.data(), pid)};
    const std::string escaped = for_terminal_ ? printable(name) : "";
    if (for_terminal_) name = escaped;
    name = name.substr(0, shape_ == Shape::Latency ? 8 : shape_ == Shape::KernelGraph ? 7 : kLongestTaskName);
    const auto short_of = [](std::size_t width, std::size_t size) { return width - std::min(width, size); };
    std::size_t before = short_of(shape_ == Shape::Latency ? 8 : 16, name.size());
    std::size_t after = short_of(shape_ == Shape::Kernel ? 7 : 5, digits.size());
    if (shape_ == Shape::KernelGraph) {
        const std::size_t spare = short_of(14, name.size() + 1 + digits.size());
        before = spare / 2;
        after = spare - before;
    }
    at = write_text(std::fill_n(at, before, ' '), name);
    return std::fill_n(write_text(write_text(at, "-"), digits), after, ' ');
}

void TaskColumn::refresh(Slot& slot, std::int32_t pid, std::uint64_t number) {
    if (slot.pid == pid && slot.state == State::Unnamed && !book_->knows(pid)) return;
    const std::optional<std::string_view> name = book_->name(pid, number);
    slot.size =
        static_cast<std::uint8_t>(lay_out(slot.text.data(), pid, name.value_or(kUnnamedTask)) - slot.text.data());
    slot.state = name ? State::Named : State::Unnamed;
    slot.pid = pid;
}

}  // namespace traceevt
