#include "report/task_column.hpp"

#include "base/escape.hpp"
#include "names/task_names.hpp"

namespace traceevt {

void TaskColumn::operator()(TextBuffer& out, std::int32_t pid, std::optional<std::string_view> known_name) const {
    const std::string digits = std::to_string(pid);
    std::string name{known_name.value_or(kUnnamedTask)};
    if (for_terminal) name = printable(name);
    name.resize(std::min(name.size(), shape == Shape::Latency       ? 8
                                      : shape == Shape::KernelGraph ? 7
                                                                    : kLongestTaskName));
    const auto short_of = [](std::size_t width, std::size_t size) { return width - std::min(width, size); };
    std::size_t before = short_of(shape == Shape::Latency ? 8 : 16, name.size());
    std::size_t after = short_of(shape == Shape::Kernel ? 7 : 5, digits.size());
    if (shape == Shape::KernelGraph) {
        const std::size_t spare = short_of(14, name.size() + 1 + digits.size());
        before = spare / 2;
        after = spare - before;
    }
    char* at = write_text(write_spaces(out.room(kRoom), before), name);
    out.commit(write_spaces(write_text(write_text(at, "-"), digits), after));
}

}  // namespace traceevt
