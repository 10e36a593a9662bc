#include "expr/builder.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "expr/evaluate.hpp"

namespace traceevt {
namespace {

bool is_comparison(Op op) {
    return op >= Op::Equal && op <= Op::GreaterEqual;
}

CType promoted(const CType& type) {
    return type.is_integer() && type.size < 4 ? kInt : type;
}

}  // namespace

CType Builder::pointer_to(const CType& target) {
    return {.kind = CType::Kind::Pointer, .size = abi_.long_size, .target = &types_.emplace_back(target)};
}

CType Builder::array_of(const CType& element, std::uint32_t size) {
    return {.kind = CType::Kind::Array, .size = size, .target = &types_.emplace_back(element)};
}

const Node* Builder::add(Node node) {
    for (const Node* child : node.children) {
        node.depth = std::max(node.depth, child->depth + 1);
        node.weight += child->weight;
        if (node.weight > limits::kExpressionNodes) throw SyntaxError("the expression is past the limit of its size");
        const bool other_field = child->field != nullptr && node.field != nullptr && child->field != node.field;
        node.reads_more = node.reads_more || child->reads_more || other_field;
        if (node.field == nullptr) node.field = child->field;
    }
    if (node.depth > limits::kExpressionDepth) throw SyntaxError("the expression is past the limit of its depth");
    return &nodes_.emplace_back(std::move(node));
}

const Node* Builder::folded(Node node) {
    if (!std::ranges::all_of(node.children, &Node::is_constant)) return add(std::move(node));
    Context context;
    const Value value = evaluate(node, context);
    return context.failed ? unknown("a division by zero, or a shift that is too wide")
                          : constant(value.bits, node.type);
}

const Node* Builder::unknown(std::string reason, Nodes raw_values) {
    return add({.op = Op::Unknown, .children = std::move(raw_values), .text = std::move(reason)});
}

/// The raw values of an operand say nothing of what is computed from it.
const Node* Builder::spoiled_by(const Node* operand) {
    if (!operand->is_unknown()) return unknown("an operand has a type that cannot be computed with");
    return operand->children.empty() ? operand : unknown(operand->text);
}

const Node* Builder::constant(std::uint64_t value, const CType& type) {
    return add({.op = Op::Constant, .type = type, .value = narrowed(value, type.size, type.is_signed)});
}

const Node* Builder::string(std::string text) {
    const CType type = array_of(CType::integer(1, false), static_cast<std::uint32_t>(text.size() + 1));
    return add({.op = Op::String, .type = type, .text = std::move(text)});
}

const Node* Builder::field(const Field& field) {
    if (!field.is_number()) return field_bytes(field);
    CType type = CType::integer(field.size, field.declared_signed);
    if (field.kind == Field::Kind::Pointer) {
        const bool bytes = field.type.ends_with("char *") || field.type.ends_with("void *");
        type = pointer_to(bytes ? CType::integer(1, false) : CType{});
        type.size = field.size;
    }
    return add({.op = Op::Load, .type = type, .value = field.offset, .field = &field});
}

const Node* Builder::number(const Field& field) {
    const CType type = CType::integer(field.value_size, field.is_signed);
    return add({.op = Op::Load, .type = type, .value = field.value_offset(), .field = &field});
}

const Node* Builder::field_bytes(const Field& field) {
    const CType element = CType::integer(field.is_number() ? field.size : field.value_size, field.is_signed);
    const CType type = field.storage == Field::Storage::Inline ? array_of(element, field.size) : pointer_to(element);
    return add({.op = Op::Bytes, .type = type, .field = &field, .reads_more = true});
}

std::uint64_t Builder::new_variable() {
    if (variables_ == limits::kVariables) throw SyntaxError("there are more variables than the limit");
    return variables_++;
}

const Node* Builder::convert(const Node* operand, const CType& type) {
    const CType& from = operand->type;
    if (operand->is_unknown() || operand->op == Op::List) return operand;
    if (type.kind == CType::Kind::Unknown) {
        // No type that is named for a constant is too small for it.
        const bool positive = operand->is_constant() && static_cast<std::int64_t>(operand->value) >= 0;
        return positive ? operand : unknown("the size of a cast's type is not in the file", {operand});
    }
    if (type.kind == CType::Kind::Struct || type.kind == CType::Kind::Array || from.kind == CType::Kind::Struct)
        return operand;
    if (type.kind == CType::Kind::Void) return add({.op = Op::Sequence, .type = kVoid, .children = {operand}});
    if (type.is_integer() && from.is_integer() && !type.is_bool && type.size == from.size &&
        type.is_signed == from.is_signed) {
        return operand;
    }
    return folded({.op = Op::Convert, .type = type, .children = {operand}});
}

const Node* Builder::promote(const Node* operand) {
    return operand->type.is_integer() ? convert(operand, promoted(operand->type)) : operand;
}

CType Builder::common_type(const CType& a, const CType& b) const {
    if (!a.is_integer() || !b.is_integer()) return unsigned_long();
    const CType x = promoted(a);
    const CType y = promoted(b);
    return x.size == y.size ? CType::integer(x.size, x.is_signed && y.is_signed) : x.size > y.size ? x : y;
}

const Node* Builder::binary(Op op, const Node* left, const Node* right) {
    if (op == Op::LogicalAnd || op == Op::LogicalOr) {
        const bool settles = op == Op::LogicalOr;
        if (left->is_constant() && (left->value != 0) == settles) return constant(settles ? 1 : 0);
        return folded({.op = op, .type = kInt, .children = {left, right}});
    }
    if (op == Op::And && left->type.is_integer() && right->is_unknown()) {
        // Whatever a flag's bit is, it is not set in 0.
        return conditional(left, spoiled_by(right), constant(0, promoted(left->type)));
    }
    for (const Node* side : {left, right}) {
        if (!side->type.is_integer() && !side->type.is_pointer()) return spoiled_by(side);
    }
    if (left->type.is_pointer() || right->type.is_pointer()) {
        if (is_comparison(op)) {
            const CType address = pointer_to(kVoid);
            return folded({.op = op, .type = kInt, .children = {convert(left, address), convert(right, address)}});
        }
        if (op == Op::Add && left->type.is_integer()) return advance(right, left, false);
        if (op <= Op::Subtract && right->type.is_integer()) return advance(left, right, op == Op::Subtract);
        if (op == Op::Subtract && left->type.is_pointer()) {
            const std::uint32_t size = left->type.target->size;
            if (size == 0) return unknown("the size of what a pointer points to is not in the file");
            const CType difference = CType::integer(abi_.long_size, true);
            return binary(Op::Divide, binary(op, convert(left, difference), convert(right, difference)),
                          constant(size));
        }
    }
    if (op == Op::ShiftLeft || op == Op::ShiftRight) {
        left = convert(left, common_type(left->type, left->type));
        return folded({.op = op, .type = left->type, .children = {left, convert(right, kUInt64)}});
    }
    const CType type = common_type(left->type, right->type);
    return folded(
        {.op = op, .type = is_comparison(op) ? kInt : type, .children = {convert(left, type), convert(right, type)}});
}

const Node* Builder::advance(const Node* pointer, const Node* count, bool backwards) {
    const std::uint64_t size = pointer->type.target->size;
    if (size == 0) return unknown("the size of what a pointer points to is not in the file");
    const Node* bytes = binary(Op::Multiply, convert(count, kInt64), constant(backwards ? 0 - size : size, kInt64));
    return folded({.op = Op::Advance, .type = pointer_to(*pointer->type.target), .children = {pointer, bytes}});
}

CType Builder::branch_type(const Node& a, const Node& b) {
    if (a.type.is_integer() && b.type.is_integer()) return common_type(a.type, b.type);
    const CType& type = a.type.is_pointer() || b.is_unknown() ? a.type : b.type;
    return type.is_pointer() ? pointer_to(*type.target) : promoted(type);
}

const Node* Builder::conditional(const Node* condition, const Node* yes, const Node* no) {
    if (condition->is_unknown()) return spoiled_by(condition);
    const CType type = branch_type(*yes, *no);
    if (type.is_integer()) {
        yes = convert(yes, type);
        no = convert(no, type);
    }
    if (condition->is_constant()) {
        const Node* chosen = condition->value != 0 ? yes : no;
        return type.is_pointer() && !chosen->type.is_pointer() ? convert(chosen, type) : chosen;
    }
    if (yes->is_unknown() && no->is_unknown()) return spoiled_by(yes);
    return add({.op = Op::Conditional, .type = type, .children = {condition, yes, no}});
}

const Node* Builder::or_else(const Node* first, const Node* second) {
    if (first->is_unknown() || first->is_constant()) return conditional(first, first, second);
    const CType type = branch_type(*first, *second);
    return add({.op = Op::OrElse, .type = type, .children = {convert(first, type), convert(second, type)}});
}

const Node* Builder::index(const Node* array, const Node* position) {
    if (array->op != Op::List) return dereference(binary(Op::Add, array, position));
    if (array->children.empty() || !position->type.is_integer()) return spoiled_by(position);
    const CType type = branch_type((*array)[0], (*array)[0]);
    return add({.op = Op::Select, .type = type, .children = {array, position}});
}

const Node* Builder::dereference(const Node* pointer) {
    if (!pointer->type.is_pointer()) return spoiled_by(pointer);
    const CType& target = *pointer->type.target;
    if (target.kind == CType::Kind::Unknown) return unknown("what a pointer points to is not in the file");
    // An array or a struct is handled by its address.
    const bool scalar = target.is_integer() || target.kind == CType::Kind::Pointer;
    if (scalar && !is_integer_size(target.size)) return unknown("an integer has more than 64 bits");
    return add({.op = scalar ? Op::Dereference : Op::Sequence, .type = target, .children = {pointer}});
}

const Node* Builder::address_of(const Node* operand) {
    if (operand->op == Op::Load) return convert(field_bytes(*operand->field), pointer_to(operand->type));
    if (operand->op == Op::Dereference) return operand->children[0];
    if (operand->type.kind == CType::Kind::Array) return operand;
    if (operand->type.kind == CType::Kind::Struct && operand->op != Op::Variable) {
        return add({.op = Op::Sequence, .type = pointer_to(operand->type), .children = {operand}});
    }
    return spoiled_by(operand);
}

const Node* Builder::call(const CType& type, Nodes operands, Call function) {
    if (const auto spoiled = std::ranges::find_if(operands, &Node::is_unknown); spoiled != operands.end()) {
        return spoiled_by(*spoiled);
    }
    const bool foldable = type.is_integer() && !operands.empty();
    Node node{.op = Op::Call, .type = type, .children = std::move(operands), .call = std::move(function)};
    node.reads_more = node.children.empty();
    return foldable ? folded(std::move(node)) : add(std::move(node));
}

const Node* Builder::text_call(Nodes operands, TextCall function) {
    const bool reads_more = operands.empty();
    return add({.op = Op::TextCall,
                .type = string_type(),
                .children = std::move(operands),
                .text_call = std::move(function),
                .reads_more = reads_more});
}

void collect_unknowns(const Node& node, std::vector<std::string>& unknowns) {
    constexpr std::size_t kMostUnknowns = 64;
    if (node.is_unknown()) {
        if (!node.text.empty() && unknowns.size() < kMostUnknowns &&
            std::ranges::find(unknowns, node.text) == unknowns.end()) {
            unknowns.push_back(node.text);
        }
        return;
    }
    for (const Node* child : node.children) collect_unknowns(*child, unknowns);
}

}  // namespace traceevt
