// What a name in a print format stands for, as far as the file or the kernel's fixed ABI tells.
#pragma once

#include <traceevt/catalog.hpp>
#include <unordered_map>

#include "expr/builder.hpp"

namespace traceevt {

/// The value of an enum constant that user space or hardware relies on, so that it is the same in every kernel.
std::optional<std::int64_t> abi_constant(std::string_view name);

/// The same for one of the kernel's own that has never changed in the kernels whose formats name it. BTF comes first.
std::optional<std::int64_t> settled_constant(std::string_view name, const EventType& type);
/// A struct with no size unless it is one of the few that are built in.
CType known_struct(std::string_view name, const Catalog& catalog, const EventType& type);

class KernelNames {
public:
    KernelNames(const Catalog& catalog, const EventType& type, Builder& builder)
        : catalog_(&catalog), type_(&type), builder_(&builder) {}

    /// An enum constant or a linker mark. Unknown for a variable, or a name that the file does not explain.
    const Node* value(std::string_view name);
    /// Of kind Unknown if the file does not explain it.
    CType typedef_named(std::string_view name);
    /// `keyword` is `struct`, `union` or `enum`.
    CType tagged(std::string_view keyword, std::string_view name);
    bool char_is_signed();

private:
    /// A field of that type, in any format, shows its size and sign.
    std::optional<CType> declared_in_formats(const std::string& type);

    const Catalog* catalog_;
    const EventType* type_;
    Builder* builder_;
    std::unordered_map<std::string, std::optional<CType>> declared_;
};

}  // namespace traceevt
