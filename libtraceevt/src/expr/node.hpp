// A typed C expression as a tree, and the values that it computes.
#pragma once

#include <functional>
#include <traceevt/field.hpp>
#include <vector>

#include "base/text_buffer.hpp"
#include "base/time_text.hpp"

namespace traceevt {

class Catalog;
class EarlierBoot;
class Btf;

struct CType {
    enum class Kind : std::uint8_t { Unknown, Void, Integer, Pointer, Array, Struct };

    Kind kind = Kind::Unknown;
    bool is_signed = false;
    bool is_bool = false;
    /// 0 if the file does not tell.
    std::uint32_t size = 0;
    /// What a pointer points to, or an array holds.
    const CType* target = nullptr;
    /// A struct's members, if they are known.
    const Btf* btf = nullptr;
    std::uint32_t btf_id = 0;
    /// Without BTF: `name@bit:width` for each, where a minus before the width gives it a sign.
    std::string_view layout;

    static constexpr CType integer(std::uint32_t size, bool is_signed) {
        return {.kind = Kind::Integer, .is_signed = is_signed, .size = size};
    }
    [[nodiscard]] bool is_integer() const { return kind == Kind::Integer; }
    [[nodiscard]] bool is_pointer() const { return kind == Kind::Pointer || kind == Kind::Array; }
};

inline constexpr CType kInt = CType::integer(4, true);
inline constexpr CType kInt64 = CType::integer(8, true);
inline constexpr CType kUInt64 = CType::integer(8, false);
inline constexpr CType kVoid{.kind = CType::Kind::Void, .size = 1};

/// A number or kernel address, extended to 64 bits as its type says. Or, with `data`, a pointer to bytes that we
/// have: then `bits` counts those that may be read.
struct Value {
    std::uint64_t bits = 0;
    const std::byte* data = nullptr;

    static Value of(Bytes bytes) { return {bytes.size(), bytes.data()}; }
    [[nodiscard]] bool is_true() const { return bits != 0 || data != nullptr; }
    [[nodiscard]] Bytes bytes() const { return {data, data == nullptr ? 0 : static_cast<std::size_t>(bits)}; }
};

/// The record that is being evaluated, and the evaluator's own state. Each thread needs its own.
struct Context {
    Bytes payload;
    ByteOrder order = ByteOrder::Little;
    std::uint64_t time = 0;
    std::optional<std::uint32_t> cpu;
    /// The task's name, where the record itself brings it.
    std::string_view task;
    /// For printing, the catalog that has the names of its file's tasks, if that is not the Environment's.
    const Catalog* task_names = nullptr;
    /// For a filter, the boot that the record is of, if that is not the present one.
    const EarlierBoot* boot = nullptr;

    /// Set once a value turns out not to be known. Whoever reads it clears it.
    bool failed = false;
    bool breaking = false;
    std::vector<std::optional<Value>> variables;
    /// The kernel's `p`, where helpers leave their text.
    std::string scratch;
    std::size_t scratch_used = 0;
    /// What formats inside this record's format have written, at any depth.
    std::size_t inner_text = 0;

    Value fail() {
        failed = true;
        return {};
    }
};

enum class Op : std::uint8_t {
    Unknown,   ///< `text` says why. The children, if any, are raw values that are worth showing.
    Constant,  ///< `value`.
    String,    ///< `text`.
    Record,    ///< REC.
    Load,      ///< The number at offset `value`, which belongs to `field`.
    Bytes,     ///< The bytes of `field`.
    List,      ///< A brace initialiser.
    Select,    ///< The item of a List at an index.
    Dereference,
    Advance,  ///< A pointer and a count of bytes.
    Convert,
    // clang-format off
    Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, And, Or, Xor,
    Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual,
    // clang-format on
    LogicalAnd,
    LogicalOr,
    Conditional,
    OrElse,    ///< GNU's `a ?: b`.
    Variable,  ///< Number `value`.
    Assign,    ///< To variable number `value`.
    Sequence,
    Switch,  ///< The subject, then statements and Case labels.
    Case,    ///< With no child, `default`.
    Break,
    Call,
    TextCall,  ///< It writes nothing for a record of fewer than `value` bytes.
};

struct Node;
using Nodes = std::vector<const Node*>;
using Call = std::function<Value(Context&)>;
/// Writes a string, or sets `failed`.
using TextCall = std::function<void(Context&, TextBuffer&)>;

struct Node {
    Op op = Op::Unknown;
    CType type;
    Nodes children;
    std::uint64_t value = 0;
    std::string text;
    const Field* field = nullptr;
    Call call;
    TextCall text_call;

    /// The result depends on `field` alone, or on nothing if that is null, unless this is set.
    bool reads_more = false;
    /// Set for a call that is known to need no symbol and no string.
    bool needs_no_table = false;
    unsigned depth = 1;
    /// The nodes that one evaluation can visit.
    std::uint32_t weight = 1;

    [[nodiscard]] const Node& operator[](std::size_t index) const { return *children[index]; }
    [[nodiscard]] bool is_unknown() const { return op == Op::Unknown; }
    [[nodiscard]] bool is_constant() const { return op == Op::Constant; }
    /// The expression inside any casts.
    [[nodiscard]] const Node& uncast() const { return op == Op::Convert ? children[0]->uncast() : *this; }
};

}  // namespace traceevt
