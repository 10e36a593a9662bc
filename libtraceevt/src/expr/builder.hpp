// C's rules of typing: each call makes one node, with its operands converted and its constants folded.
#pragma once

#include <deque>
#include <map>
#include <stdexcept>

#include "expr/node.hpp"

namespace traceevt {

/// Text that is not C, or is past a limit.
struct SyntaxError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Owns the nodes that it makes. What is valid C but cannot be known becomes an Unknown node.
class Builder {
public:
    explicit Builder(Abi abi) : abi_(abi) {}

    [[nodiscard]] Abi abi() const { return abi_; }
    [[nodiscard]] CType unsigned_long() const { return CType::integer(abi_.long_size, false); }
    CType pointer_to(const CType& target);
    CType array_of(const CType& element, std::uint32_t size);
    CType string_type() { return pointer_to(CType::integer(1, false)); }
    CType type_from_btf(const Btf& btf, std::uint32_t id, int depth = 0);

    [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }
    const Node* add(Node node);
    const Node* unknown(std::string reason, Nodes raw_values = {});
    const Node* constant(std::uint64_t value, const CType& type = kInt);
    const Node* string(std::string text);
    const Node* nothing() { return constant(0, kVoid); }
    /// A field's whole slot as a number, or its bytes.
    const Node* field(const Field& field);
    /// A number field as its declared type has it.
    const Node* number(const Field& field);
    const Node* field_bytes(const Field& field);
    /// Keeps a field that is in no format.
    const Field& keep(Field field) { return fields_.emplace_back(std::move(field)); }
    std::uint64_t new_variable();
    /// The fields that an argument's source names. Its tree forgets those that went into something unknown.
    void note_fields(const Node* argument, std::vector<const Field*> fields) { named_[argument] = std::move(fields); }
    [[nodiscard]] std::vector<const Field*> fields_named_in(const Node* argument) const {
        const auto found = named_.find(argument);
        return found == named_.end() ? std::vector<const Field*>{} : found->second;
    }

    const Node* convert(const Node* operand, const CType& type);
    const Node* promote(const Node* operand);
    const Node* binary(Op op, const Node* left, const Node* right);
    const Node* conditional(const Node* condition, const Node* yes, const Node* no);
    const Node* or_else(const Node* first, const Node* second);
    const Node* index(const Node* array, const Node* position);
    const Node* dereference(const Node* pointer);
    const Node* address_of(const Node* operand);
    const Node* member(const Node* operand, std::string_view name);

    /// `operands` are all that the function evaluates. It must give the same result for the same operands.
    const Node* call(const CType& type, Nodes operands, Call function);
    const Node* text_call(Nodes operands, TextCall function);

private:
    const Node* folded(Node node);
    const Node* spoiled_by(const Node* operand);
    const Node* advance(const Node* pointer, const Node* count, bool backwards);
    const Node* bits_of(const Node* whole, std::uint64_t offset, unsigned width, const CType& type);
    CType common_type(const CType& a, const CType& b) const;
    CType branch_type(const Node& a, const Node& b);

    Abi abi_;
    std::deque<Node> nodes_;
    std::deque<CType> types_;
    std::deque<Field> fields_;
    std::map<const Node*, std::vector<const Field*>> named_;
    std::uint64_t variables_ = 0;
};

/// Why parts of an expression cannot be evaluated.
void collect_unknowns(const Node& node, std::vector<std::string>& unknowns);

}  // namespace traceevt
