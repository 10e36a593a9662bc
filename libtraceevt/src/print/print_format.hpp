#pragma once

#include "print/piece.hpp"

namespace traceevt {

/// The text after `print fmt:`, parsed and typed for one event type.
class PrintFormat {
public:
    PrintFormat(Environment& environment, const EventType& type, std::string_view text);

    /// False if it does not start with a string, so that nothing of it can be shown.
    [[nodiscard]] bool is_usable() const { return !pieces_.empty(); }
    [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
    /// Why it cannot be evaluated in full.
    [[nodiscard]] std::vector<std::string> unknowns() const;
    [[nodiscard]] Builder& builder() const { return *builder_; }

private:
    std::unique_ptr<Builder> builder_;
    std::vector<Piece> pieces_;
    std::string fault_;
};

/// The source of the format string and of each argument.
std::vector<std::string> argument_sources(std::string_view print_format, Abi abi);

}  // namespace traceevt
