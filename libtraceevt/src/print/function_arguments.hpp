#pragma once

#include <unordered_map>

#include "names/btf.hpp"
#include "print/environment.hpp"

namespace traceevt {

/// Shows the argument registers that the function tracers record, by the prototypes in BTF.
class ArgumentPrinter {
public:
    explicit ArgumentPrinter(Environment& environment) : environment_(&environment) {}

    /// What goes between the parentheses. `registers` is empty if none were recorded.
    void write(TextBuffer& out, std::uint64_t function, Bytes registers);

private:
    enum class Form : std::uint8_t { Hex, Signed, Enum, Struct };

    struct Parameter {
        /// With the comma before it and the equals sign after.
        PaddedText label;
        Form form = Form::Hex;
        std::vector<Btf::Item> constants;
        /// A struct can fill several.
        std::size_t registers = 1;
    };

    using Prototype = std::optional<std::vector<Parameter>>;

    [[nodiscard]] Prototype find_prototype(std::uint64_t function) const;
    static void write_value(TextBuffer& out, const Parameter& parameter, std::uint64_t value, std::uint8_t size);

    Environment* environment_;
    std::unordered_map<std::uint64_t, Prototype> prototypes_;
};

}  // namespace traceevt
