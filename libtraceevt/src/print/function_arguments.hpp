#pragma once

#include "base/cache.hpp"
#include "names/btf.hpp"
#include "print/environment.hpp"

namespace traceevt {

/// Shows the argument registers that the function tracers record, by the prototypes in BTF.
class ArgumentPrinter {
public:
    explicit ArgumentPrinter(Environment& environment) : environment_(&environment) {}

    /// What goes between the parentheses. `registers` is empty if none were recorded.
    void write(TextBuffer& out, std::uint64_t function, Bytes registers);

    /// The same for a function by its name.
    void write(TextBuffer& out, std::string_view function, std::span<const std::uint64_t> registers);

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

    [[nodiscard]] [[gnu::noinline]] Prototype find_prototype(std::string_view function) const;
    template <class Value>
    void write_registers(TextBuffer& out, const Prototype& prototype, std::size_t recorded, const Value& value) const;
    static void write_value(TextBuffer& out, const Parameter& parameter, std::uint64_t value, std::uint8_t size);

    Environment* environment_;
    Cache<Prototype, 18> prototypes_;
    /// By the address of the name, which a caller's symbol table keeps in one place.
    Cache<std::pair<std::string, Prototype>> named_prototypes_;
};

}  // namespace traceevt
