#pragma once

#include "stream/task_texts.hpp"

namespace traceevt {

/// `name-pid`, padded as one layout has it.
struct TaskColumn {
    enum class Shape : std::uint8_t { TraceCmd, Latency, Kernel, KernelGraph };
    /// What writing one can take.
    static constexpr std::size_t kRoom = 4 * kCopyStep;

    /// A `TaskTexts::Spell`.
    void operator()(TextBuffer& out, std::int32_t pid, std::optional<std::string_view> known_name) const;

    Shape shape = Shape::TraceCmd;
    bool for_terminal = false;
};

}  // namespace traceevt
