#pragma once

#include <array>

#include "base/bytes.hpp"
#include "base/strings.hpp"

namespace traceevt {

/// A task's name as the kernel keeps it.
class Comm {
public:
    Comm() = default;
    explicit Comm(std::string_view text) {
        // A copy of a fixed size is one instruction.
        if (text.size() >= text_.size()) {
            std::memcpy(text_.data(), text.data(), text_.size());
        } else {
            text.copy(text_.data(), text.size());
        }
    }

    /// It also compares what follows the end of the name.
    bool operator==(const Comm&) const = default;
    [[nodiscard]] bool is_empty() const { return text_[0] == '\0'; }
    [[nodiscard]] std::string_view view() const { return until_nul({text_.data(), text_.size()}); }

private:
    std::array<char, 16> text_{};
};

}  // namespace traceevt
