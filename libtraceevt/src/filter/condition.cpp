#include "filter/condition.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "expr/evaluate.hpp"
#include "expr/parser.hpp"
#include "names/earlier_boot.hpp"
#include "names/task_names.hpp"
#include "schema/common_fields.hpp"

namespace traceevt {

/// A null node stands for a value that this event type does not have.
class Condition::Compiler {
public:
    Compiler(Condition& condition, const Catalog& catalog, const EventType& type, Builder& builder)
        : condition_(&condition), catalog_(&catalog), type_(&type), builder_(&builder), rest_(condition.text_) {}

    const Node* whole() {
        const Node* node = any();
        if (!at_end()) refuse();
        return truth(node);
    }

private:
    bool at_end() {
        rest_ = trimmed(rest_);
        return rest_.empty();
    }
    bool accept(std::string_view text) { return !at_end() && take_prefix(rest_, text); }
    std::size_t place() {
        return at_end() ? SIZE_MAX : static_cast<std::size_t>(rest_.data() - condition_->text_.data());
    }

    [[noreturn]] void refuse() {
        if (at_end()) throw SyntaxError("it ends too early");
        throw SyntaxError(fmt::format("unexpected '{}'{}", rest_.substr(0, 20),
                                      rest_.starts_with('=') ? "; write == to compare" : ""));
    }

    const Node* truth(const Node* node) {
        if (node == nullptr) return builder_->constant(0);
        if (!node->type.is_integer()) throw SyntaxError("a string needs a comparison");
        return node;
    }

    /// Pairs are joined, then pairs of pairs, so that a list of any length stays shallow.
    const Node* joined(Op op, std::string_view mark, const Node* (Compiler::*part)()) {
        Nodes parts{(this->*part)()};
        while (accept(mark)) parts.push_back((this->*part)());
        for (std::size_t step = 1; step < parts.size(); step *= 2) {
            for (std::size_t i = 0; i + step < parts.size(); i += 2 * step) {
                parts[i] = builder_->binary(op, truth(parts[i]), truth(parts[i + step]));
            }
        }
        return parts[0];
    }
    const Node* any() { return joined(Op::LogicalOr, "||", &Compiler::all); }
    const Node* all() { return joined(Op::LogicalAnd, "&&", &Compiler::negation); }

    const Node* negation() {
        bool negated = false;
        while (accept("!")) negated = !negated;
        const Node* node = comparison();
        return negated ? builder_->binary(Op::Equal, truth(node), builder_->constant(0)) : node;
    }

    const Node* comparison() {
        const std::size_t start = place();
        const Node* left = arithmetic(0);
        for (const std::string_view mark : {"==", "!=", "<=", ">=", "=~", "!~", "<", ">", "~"}) {
            if (!accept(mark)) continue;
            const bool quoted = !at_end() && (rest_[0] == '"' || rest_[0] == '\'');
            const bool textual = left != nullptr && !left->type.is_integer();
            if (quoted || textual || mark.ends_with('~') || (left == nullptr && is_bare_word())) {
                return compare_text(start, left, mark);
            }
            return compare_numbers(binary_operator(mark).value_or(std::pair{Op::Equal, 0}).first, left, arithmetic(0));
        }
        return left;
    }

    [[nodiscard]] bool is_bare_word() const {
        return !rest_.empty() && !is_digit(rest_[0]) && !std::string_view{"-~("}.contains(rest_.substr(0, 1));
    }

    /// By value, whatever the signs are; but for equality a constant may be a field's bits in the other sign.
    const Node* compare_numbers(Op op, const Node* left, const Node* right) {
        if (left == nullptr || right == nullptr) return nullptr;
        if (!right->type.is_integer()) throw SyntaxError("a number is compared with a string");
        if (op <= Op::NotEqual) {
            if (left->is_constant()) std::swap(left, right);
            const std::uint32_t size = left->type.size;
            const bool fits = narrowed(right->value, size, true) == right->value ||
                              narrowed(right->value, size, false) == right->value;
            if (right->is_constant() && fits) right = builder_->convert(right, left->type);
            return builder_->binary(op, widened(left), widened(right));
        }
        left = widened(left);
        right = widened(right);
        const Node* plain = builder_->binary(op, left, right);
        if (left->type.is_signed == right->type.is_signed) return plain;
        const bool holds_if_negative = left->type.is_signed == (op == Op::Less || op == Op::LessEqual);
        const Node* negative = builder_->binary(Op::Less, left->type.is_signed ? left : right, builder_->constant(0));
        return builder_->conditional(negative, builder_->constant(holds_if_negative ? 1 : 0), plain);
    }

    const Node* widened(const Node* node) { return node->type.size == 8 ? node : builder_->convert(node, kInt64); }

    std::string take_text() {
        if (at_end()) refuse();
        const char quote = rest_[0];
        if (quote != '"' && quote != '\'') {
            const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n)&|"));
            if (word.empty()) refuse();
            rest_.remove_prefix(word.size());
            return std::string{word};
        }
        std::string text;
        for (rest_.remove_prefix(1); !take_prefix(rest_, {&quote, 1}); rest_.remove_prefix(1)) {
            if (rest_.empty()) throw SyntaxError("a string has no closing quote");
            if (rest_.size() > 1 && rest_[0] == '\\' && rest_[1] == quote) rest_.remove_prefix(1);
            text += rest_[0];
        }
        return text;
    }

    /// An address stands for the constant string or the symbol there.
    const Node* as_text_node(const Node* node) {
        if (!node->type.is_integer()) return node;
        if (node->type.size != builder_->abi().long_size || node->type.is_signed) return nullptr;
        return builder_->call(builder_->string_type(), {node}, [node, catalog = catalog_](Context& context) {
            const std::uint64_t address = present_address(context.boot, evaluate(*node, context).bits).value_or(0);
            if (const auto text = catalog->string_at(address)) return Value::of(as_bytes(*text));
            const std::optional<Symbol> symbol = catalog->symbol(address);
            return Value::of(as_bytes(symbol ? symbol->name : ""));
        });
    }

    const Node* compare_text(std::size_t start, const Node* left, std::string_view mark) {
        if (mark[0] == '<' || mark[0] == '>') {
            if (left != nullptr) throw SyntaxError("strings are compared with ==, !=, ~, =~ or !~");
            take_text();
            return nullptr;
        }
        const bool quoted = rest_.starts_with('"') || rest_.starts_with('\'');
        const std::string text = take_text();
        if (left == nullptr) return nullptr;
        left = as_text_node(left);
        if (left == nullptr) {
            condition_->faults_.try_emplace(start, fmt::format("a number is compared with the string '{}'", text));
            return nullptr;
        }
        condition_->faults_[start] = std::nullopt;
        const Field* other = quoted || mark.ends_with('~') ? nullptr : type_->find_field(text);
        const Node* right = other == nullptr ? builder_->string(text) : builder_->field_bytes(*other);
        Matcher& matcher = condition_->matchers_[start];
        if (!matcher && mark.ends_with('~')) matcher = mark == "~" ? glob_matcher(text) : regex_matcher(text);
        return builder_->call(kInt, {left, right}, [left, right, matcher, wanted = mark[0] != '!'](Context& context) {
            const auto string = [&](const Node* node) { return until_nul(as_text(evaluate(*node, context).bytes())); };
            const auto fits = [&](std::string_view value) { return matcher ? matcher(value) : value == string(right); };
            bool matches = fits(string(left));
            // An array of strings matches if any of them does.
            for (std::size_t i = 1; !matches && left->op == Op::Bytes && i < left->field->string_count(); ++i) {
                const std::optional<std::string_view> later = left->field->string(i).text(context.payload);
                matches = later && fits(*later);
            }
            return Value{matches == wanted ? 1U : 0U};
        });
    }

    /// Unlike in C, `a & 4 == 4` means what it seems to.
    const Node* arithmetic(int lowest_precedence) {
        const Node* left = operand();
        while (!at_end() && !rest_.starts_with("&&") && !rest_.starts_with("||")) {
            const std::size_t size = rest_.starts_with("<<") || rest_.starts_with(">>") ? 2 : 1;
            const auto found = binary_operator(rest_.substr(0, size));
            if (!found || found->first >= Op::Equal || found->second < lowest_precedence) break;
            rest_.remove_prefix(size);
            left = computed(found->first, left, arithmetic(found->second + 1));
        }
        return left;
    }

    const Node* computed(Op op, const Node* left, const Node* right) {
        if (left == nullptr || right == nullptr) return nullptr;
        const Node* result = builder_->binary(op, widened(truth(left)), widened(truth(right)));
        if (result->is_unknown()) throw SyntaxError(result->text);
        return result;
    }

    const Node* operand() {
        if (++nesting_ > limits::kNesting) {
            throw SyntaxError(fmt::format("it nests deeper than the limit of {}", limits::kNesting));
        }
        const Node* node = nullptr;
        if (accept("(")) {
            node = any();
            if (!accept(")")) refuse();
        } else if (accept("-")) {
            node = computed(Op::Subtract, builder_->constant(0), operand());
        } else if (accept("~")) {
            node = computed(Op::Xor, builder_->constant(UINT64_MAX), operand());
        } else {
            node = word();
        }
        --nesting_;
        return node;
    }

    const Node* word() {
        const std::size_t start = place();
        const std::string_view text{rest_.begin(), std::ranges::find_if_not(rest_, is_word_char)};
        if (text.empty()) refuse();
        if (is_digit(text[0])) {
            const std::optional<std::uint64_t> number = parse_c_integer(text);
            if (!number) refuse();
            rest_.remove_prefix(text.size());
            return builder_->constant(*number, *number > INT64_MAX ? kUInt64 : kInt64);
        }
        rest_.remove_prefix(text.size());
        const Node* node = named(text);
        if (node != nullptr) condition_->missing_[start].clear();
        if (node == nullptr) condition_->missing_.try_emplace(start, text);
        return node;
    }

    const Node* named(std::string_view name) {
        if (const Field* field = type_->find_field(name)) {
            if (field->is_number()) return builder_->number(*field);
            const Node* bytes = builder_->field_bytes(*field);
            if (!accept("[")) return bytes;
            const Node* index = truth(operand());
            if (!accept("]")) refuse();
            if (field->kind == Field::Kind::Strings) {
                if (!index->is_constant()) throw SyntaxError("the index of a string must be a constant");
                if (index->value >= field->string_count())
                    throw SyntaxError(fmt::format("'{}' has {} strings", name, field->string_count()));
                return builder_->field_bytes(builder_->keep(field->string(static_cast<std::size_t>(index->value))));
            }
            return builder_->index(bytes, index);
        }
        if (name == "CPU" || name == "cpu" || name == "common_cpu") {
            return builder_->call(kInt, {},
                                  [](Context& context) { return context.cpu ? Value{*context.cpu} : context.fail(); });
        }
        if (name != "COMM" && name != "comm" && name != "common_comm") return nullptr;
        condition_->reads_task_name_ = true;
        return builder_->call(builder_->string_type(), {}, [catalog = catalog_](Context& context) {
            if (!context.task.empty()) return Value::of(as_bytes(context.task));
            if (context.payload.size() < common::kSize) return context.fail();
            const auto task = catalog->task_name(common::pid(context.payload.data(), context.order));
            return Value::of(as_bytes(task.value_or(kUnnamedTask)));
        });
    }

    Condition* condition_;
    const Catalog* catalog_;
    const EventType* type_;
    Builder* builder_;
    std::string_view rest_;
    unsigned nesting_ = 0;
};

const Node* Condition::compile(const Catalog& catalog, const EventType& type, Builder& builder) {
    for (const Field& field : type.fields()) field_names_.insert(field.name);
    try {
        return Compiler{*this, catalog, type, builder}.whole();
    } catch (const SyntaxError& error) {
        throw Error(error.what());
    }
}

void Condition::require_all_fields() const {
    std::vector<std::string_view> names{field_names_.begin(), field_names_.end()};
    names.insert(names.end(), {"CPU", "COMM"});
    for (const auto& [place, name] : missing_) {
        if (!name.empty()) throw Error(fmt::format("there is no field '{}'{}", name, suggestion(name, names)));
    }
    for (const auto& [place, fault] : faults_) {
        if (fault) throw Error(*fault);
    }
}

}  // namespace traceevt
