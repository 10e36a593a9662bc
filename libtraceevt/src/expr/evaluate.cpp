#include "expr/evaluate.hpp"

#include <utility>

namespace traceevt {
namespace {

constexpr std::size_t kScratchSize = 16384;

Value typed(std::uint64_t bits, const CType& type) {
    return {narrowed(bits, type.size, type.is_signed)};
}

Value load_from(Bytes bytes, std::uint64_t offset, const CType& type, Context& context) {
    if (offset + type.size > bytes.size()) return context.fail();
    return typed(load(bytes.data() + offset, type.size, context.order), type);
}

Value divide(const Node& node, std::uint64_t a, std::uint64_t b, Context& context) {
    if (b == 0) return context.fail();
    const bool quotient = node.op == Op::Divide;
    if (!node.type.is_signed) return {quotient ? a / b : a % b};
    if (b == UINT64_MAX) return typed(quotient ? 0 - a : 0, node.type);  // The smallest number by -1 would trap.
    const auto x = static_cast<std::int64_t>(a);
    const auto y = static_cast<std::int64_t>(b);
    return {static_cast<std::uint64_t>(quotient ? x / y : x % y)};
}

Value shift(const Node& node, std::uint64_t a, std::uint64_t count, Context& context) {
    if (count >= 8ULL * node.type.size) return context.fail();  // Processors differ on what this gives.
    if (node.op == Op::ShiftLeft) return typed(a << count, node.type);
    return {node.type.is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(a) >> count) : a >> count};
}

Value compare(const Node& node, Value a, Value b, Context& context) {
    if (a.data != nullptr || b.data != nullptr) {
        // Of the address of bytes that we hold, we know only that it is not null.
        if (a.is_true() == b.is_true() || node.op > Op::NotEqual) return context.fail();
        return {node.op == Op::NotEqual ? 1U : 0U};
    }
    const std::uint64_t bias = node[0].type.is_signed ? 1ULL << 63 : 0;
    const std::uint64_t x = a.bits ^ bias;
    const std::uint64_t y = b.bits ^ bias;
    const auto truth = [](bool value) { return Value{value ? 1U : 0U}; };
    switch (node.op) {
        case Op::Equal: return truth(x == y);
        case Op::NotEqual: return truth(x != y);
        case Op::Less: return truth(x < y);
        case Op::LessEqual: return truth(x <= y);
        case Op::Greater: return truth(x > y);
        default: return truth(x >= y);
    }
}

Value binary(const Node& node, Context& context) {
    const Value a = evaluate(node[0], context);
    const Value b = node[1].is_constant() ? Value{node[1].value} : evaluate(node[1], context);
    switch (node.op) {
        case Op::Add: return typed(a.bits + b.bits, node.type);
        case Op::Subtract: return typed(a.bits - b.bits, node.type);
        case Op::Multiply: return typed(a.bits * b.bits, node.type);
        case Op::Divide:
        case Op::Remainder: return divide(node, a.bits, b.bits, context);
        case Op::ShiftLeft:
        case Op::ShiftRight: return shift(node, a.bits, b.bits, context);
        case Op::And: return {a.bits & b.bits};
        case Op::Or: return {a.bits | b.bits};
        case Op::Xor: return {a.bits ^ b.bits};
        case Op::Advance:
            if (a.data == nullptr) return typed(a.bits + b.bits, node.type);
            return b.bits > a.bits ? context.fail() : Value::of(a.bytes().subspan(static_cast<std::size_t>(b.bits)));
        default: return compare(node, a, b, context);
    }
}

Value convert(const Node& node, Context& context) {
    const Value value = evaluate(node[0], context);
    if (node.type.is_bool) return {value.is_true() ? 1U : 0U};
    if (value.data == nullptr) return typed(value.bits, node.type);
    return node.type.is_integer() ? context.fail() : value;
}

/// One known side can settle the result, whatever the other is.
Value logical(const Node& node, Context& context) {
    const bool settles = node.op == Op::LogicalOr;
    const bool failed_before = std::exchange(context.failed, false);
    bool any_failed = false;
    for (const Node* side : node.children) {
        const bool value = evaluate(*side, context).is_true();
        const bool failed = std::exchange(context.failed, false);
        if (!failed && value == settles) {
            context.failed = failed_before;
            return {settles ? 1U : 0U};
        }
        any_failed = any_failed || failed;
    }
    context.failed = failed_before || any_failed;
    return {settles ? 0U : 1U};
}

/// A value that is not known spoils only the later uses of the variable.
Value assign(const Node& node, Context& context) {
    const bool failed_before = std::exchange(context.failed, false);
    const Value value = evaluate(node[0], context);
    const auto index = static_cast<std::size_t>(node.value);
    if (context.variables.size() <= index) context.variables.resize(index + 1);
    context.variables[index] = context.failed ? std::nullopt : std::optional{value};
    context.failed = failed_before || (context.failed && node.type.kind != CType::Kind::Void);
    return value;
}

Value run(std::span<const Node* const> statements, Context& context) {
    Value last;
    for (const Node* statement : statements) {
        if (context.breaking || context.failed) break;
        last = evaluate(*statement, context);
    }
    return last;
}

Value run_switch(const Node& node, Context& context) {
    const std::uint64_t subject = evaluate(node[0], context).bits;
    std::size_t start = node.children.size();
    bool has_unknown_label = false;
    bool matched = false;
    for (std::size_t i = 1; i < node.children.size() && !matched; ++i) {
        if (node[i].op != Op::Case) continue;
        if (node[i].children.empty()) {
            start = i;
        } else if (!node[i][0].is_constant()) {
            has_unknown_label = true;
        } else if (typed(node[i][0].value, node[0].type).bits == subject) {
            start = i;
            matched = true;
        }
    }
    if (!matched && has_unknown_label) return context.fail();
    run(std::span{node.children}.subspan(start), context);
    context.breaking = false;
    return {};
}

Value text_in_scratch(const Node& node, Context& context) {
    TextBuffer text;
    node.text_call(context, text);
    const Value start = scratch_position(context);
    text.push('\0');
    append_to_scratch(context, text.view());
    return start;
}

}  // namespace

Value scratch_position(Context& context) {
    context.scratch.resize(kScratchSize + 1);
    context.scratch[context.scratch_used] = '\0';
    return Value::of(as_bytes(context.scratch).subspan(context.scratch_used));
}

void append_to_scratch(Context& context, std::string_view text) {
    context.scratch.resize(kScratchSize + 1);
    context.scratch_used += text.copy(&context.scratch[context.scratch_used], kScratchSize - context.scratch_used);
    context.scratch[context.scratch_used] = '\0';
}

Value evaluate(const Node& node, Context& context) {
    switch (node.op) {
        case Op::Unknown:
        case Op::List: return context.fail();
        case Op::Constant: return {node.value};
        case Op::String: return Value::of(as_bytes({node.text.c_str(), node.text.size() + 1}));
        case Op::Record: return Value::of(context.payload);
        case Op::Load: return load_from(context.payload, node.value, node.type, context);
        case Op::Bytes: {
            const std::optional<Bytes> bytes = node.field->bytes(context.payload);
            return bytes ? Value::of(*bytes) : context.fail();
        }
        case Op::Select: {
            const std::uint64_t index = evaluate(node[1], context).bits;
            return index < node[0].children.size() ? evaluate(node[0][static_cast<std::size_t>(index)], context)
                                                   : context.fail();
        }
        case Op::Dereference: return load_from(evaluate(node[0], context).bytes(), 0, node.type, context);
        case Op::Convert: return convert(node, context);
        case Op::LogicalAnd:
        case Op::LogicalOr: return logical(node, context);
        case Op::Conditional: {
            const bool condition = evaluate(node[0], context).is_true();
            return context.failed ? Value{} : evaluate(node[condition ? 1 : 2], context);
        }
        case Op::OrElse: {
            const Value first = evaluate(node[0], context);
            return first.is_true() || context.failed ? first : evaluate(node[1], context);
        }
        case Op::Variable: {
            const auto value = node.value < context.variables.size()
                                   ? context.variables[static_cast<std::size_t>(node.value)]
                                   : std::nullopt;
            return value ? *value : context.fail();
        }
        case Op::Assign: return assign(node, context);
        case Op::Sequence: return run(node.children, context);
        case Op::Switch: return run_switch(node, context);
        case Op::Case: return {};
        case Op::Break: context.breaking = true; return {};
        case Op::Call: return node.call(context);
        case Op::TextCall: return text_in_scratch(node, context);
        default: return binary(node, context);
    }
}

}  // namespace traceevt
