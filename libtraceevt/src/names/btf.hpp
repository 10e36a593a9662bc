// The kernel's type information: enum values, struct layouts and function prototypes.
#pragma once

#include <memory>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "base/bytes.hpp"
#include "base/lazy.hpp"

namespace traceevt {

/// One file of /sys/kernel/btf. A module's file goes on from the ids and strings of `base`, which is vmlinux.
class Btf {
public:
    /// The numbers are those of linux/btf.h.
    enum class Kind : std::uint8_t {
        Void,
        Int,
        Pointer,
        Array,
        Struct,
        Union,
        Enum,
        Forward,
        Typedef,
        Volatile,
        Const,
        Restrict,
        Function,
        Prototype,
        Variable,
        Section,
        Float,
        DeclarationTag,
        TypeTag,
        Enum64,
    };

    /// A struct's member, an enum's constant or a prototype's parameter.
    struct Item {
        std::string_view name;
        std::uint32_t type = 0;
        std::uint64_t value = 0;  // A constant's value, or a member's offset in bits.
        std::uint8_t bits = 0;    // The width of a bit-field.
    };

    struct Type {
        Kind kind = Kind::Void;
        std::string_view name;
        std::uint32_t size = 0;    // 0 for pointers and arrays.
        std::uint32_t target = 0;  // What it points to, holds or stands for.
        std::uint32_t count = 0;   // Of items, or of an array's elements.
        bool is_signed = false;
        std::uint32_t id = 0;

        [[nodiscard]] bool is_enum() const { return kind == Kind::Enum || kind == Kind::Enum64; }
    };

    /// Throws Error if the bytes are not BTF, or are a module's and there is no base.
    Btf(std::string bytes, std::shared_ptr<const Btf> base);

    [[nodiscard]] bool is_module() const { return base_ != nullptr; }
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

    /// Void for an id that is not there.
    [[nodiscard]] Type type(std::uint32_t id) const;
    /// The type behind typedefs and qualifiers.
    [[nodiscard]] Type resolved(std::uint32_t id) const;
    [[nodiscard]] std::vector<Item> items(const Type& type) const;

    // These look in this file alone. A name with two meanings has none.
    [[nodiscard]] std::optional<std::uint32_t> find(Kind kind, std::string_view name) const;
    [[nodiscard]] std::optional<Int128> constant(std::string_view name) const;

private:
    using Index = std::pmr::unordered_map<std::string_view, std::uint32_t>;
    using Constants = std::pmr::unordered_map<std::string_view, std::optional<Int128>>;

    void find_types(std::size_t start, std::size_t end);
    [[nodiscard]] std::uint32_t word(std::size_t offset) const;
    [[nodiscard]] std::string_view string(std::uint32_t offset) const;
    [[nodiscard]] Index index_of(bool functions) const;
    [[nodiscard]] Constants all_constants() const;

    std::string bytes_;
    std::shared_ptr<const Btf> base_;
    ByteOrder order_ = ByteOrder::Little;
    std::string_view strings_;
    std::uint32_t first_id_ = 1;
    std::vector<std::uint32_t> offsets_;
    /// One for each index, since threads can make those at the same time. Their entries are never freed singly.
    mutable std::pmr::monotonic_buffer_resource function_memory_;
    mutable std::pmr::monotonic_buffer_resource type_memory_;
    mutable std::pmr::monotonic_buffer_resource constant_memory_;
    Lazy<Index> functions_{[this] { return index_of(true); }};
    Lazy<Index> named_types_{[this] { return index_of(false); }};
    Lazy<Constants> constants_{[this] { return all_constants(); }};
};

/// vmlinux first, then modules.
using BtfFiles = std::vector<std::shared_ptr<const Btf>>;

}  // namespace traceevt
