// Reads one argument of a print format: a C expression, with GNU's statement expressions.
#pragma once

#include <map>

#include "expr/kernel_names.hpp"
#include "expr/lexer.hpp"

namespace traceevt {

/// Makes the node for a call, or gives null if it does not know the function.
using Functions = std::function<const Node*(std::string_view name, const Nodes& arguments)>;

class Parser {
public:
    Parser(const Catalog& catalog, const EventType& type, Builder& builder, Functions functions)
        : type_(&type), builder_(&builder), names_(catalog, type, builder), functions_(std::move(functions)) {}

    using Variables = std::map<std::string_view, const Node*>;

    /// Never throws: what is not understood gives an Unknown node.
    const Node* parse(Tokens tokens, Variables given = {});

private:
    class Nested;

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
    const Token& take();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    std::string_view take_name();
    /// Tells the Builder which fields these tokens of an argument name.
    const Node* with_fields_noted(const Node* argument, Tokens source);

    // expressions.cpp
    const Node* expression();
    const Node* assignment();
    const Node* conditional();
    const Node* binary(int lowest_precedence);
    const Node* unary();
    const Node* size_of();
    const Node* postfix(const Node* operand);
    const Node* primary();
    const Node* named(std::string_view name);
    const Node* record_field();
    const Node* field_argument();
    const Node* call(std::string_view name);
    const Node* brace_list();

    // declarations.cpp
    [[nodiscard]] bool starts_type(std::size_t ahead) const;
    [[nodiscard]] bool starts_cast() const;
    CType base_type();
    CType with_pointers(CType type);
    CType type_name();
    const Node* declaration();
    const Node* assign(const Node* target, const Node* value, bool as_statement);

    // statements.cpp
    const Node* block();
    const Node* statement();
    const Node* if_statement();
    const Node* switch_statement();
    const Node* parenthesized();

    const EventType* type_;
    Builder* builder_;
    KernelNames names_;
    Functions functions_;
    Tokens rest_;
    unsigned nesting_ = 0;
    unsigned open_switches_ = 0;
    Variables variables_;
};

/// Counts one level of recursion, so that no input can use up the stack.
class Parser::Nested {
public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --*nesting_; }

private:
    unsigned* nesting_;
};

/// The operator that a token spells, and how tightly it binds. Nothing if it is no binary operator.
std::optional<std::pair<Op, int>> binary_operator(std::string_view text);

}  // namespace traceevt
