#include "print/helpers.hpp"

namespace traceevt {
namespace {

struct Entry {
    /// Nothing if the file does not hold the key's value.
    std::optional<std::uint64_t> key;
    std::string name;
};

struct Table {
    std::vector<Entry> entries;
    /// The value, and the keys that are not known, so that the format lists them as its unknowns.
    Nodes operands;
};

Table read_table(const Node* value, std::span<const Node* const> rows, const CType& key_type, Builder& builder) {
    Table table{.operands = {builder.convert(value, key_type)}};
    for (const Node* row : rows) {
        if (row->op != Op::List) throw SyntaxError("a table's row is not in braces");
        if (row->children.size() < 2 || (*row)[1].is_constant()) break;  // A null name ends the table.
        const Node* key = builder.convert(row->children[0], key_type);
        const Node& name = (*row)[1].uncast();
        if (name.op != Op::String) throw SyntaxError("a table's name is not a string");
        if (!key->is_constant()) {
            table.operands.push_back(key->is_unknown() ? key : builder.unknown("a table's key is not a constant"));
        }
        table.entries.push_back({key->is_constant() ? std::optional{key->value} : std::nullopt, name.text});
    }
    return table;
}

void write_symbolic(TextBuffer& out, const std::vector<Entry>& entries, std::uint64_t value) {
    bool any_unknown = false;
    for (const Entry& entry : entries) {
        any_unknown = any_unknown || !entry.key;
        if (entry.key == value && entry.name.empty()) return out.prefixed_hex(value);
        if (entry.key == value) return out.append(entry.name);
    }
    if (any_unknown) {
        write_unknown(out, value);
    } else {
        out.prefixed_hex(value);
    }
}

void write_flags(TextBuffer& out, const std::vector<Entry>& entries, std::string_view separator, std::uint64_t value) {
    bool any_unknown = false;
    bool first = true;
    const auto separate = [&] {
        if (!first) out.append(separator);
        first = false;
    };
    for (const Entry& entry : entries) {
        if (value == 0) return;
        any_unknown = any_unknown || !entry.key;
        if (!entry.key || (value & *entry.key) != *entry.key) continue;
        value &= ~*entry.key;
        separate();
        out.append(entry.name);
    }
    if (value == 0) return;
    separate();
    if (any_unknown) {
        write_unknown(out, value);
    } else {
        out.prefixed_hex(value);
    }
}

/// With a separator the value is a set of flags.
const Node* table_call(const HelperCall& call, const Node* value, const Node* separator,
                       std::span<const Node* const> rows) {
    const CType key_type = call.name.ends_with("_u64") ? kUInt64 : call.builder.unsigned_long();
    if (value->is_unknown()) return value;
    Table table = read_table(value, rows, key_type, call.builder);
    const std::optional<std::string> between = separator == nullptr ? std::nullopt : std::optional{separator->text};
    return call.builder.text_call(table.operands, [subject = table.operands[0], entries = std::move(table.entries),
                                                   between](Context& context, TextBuffer& out) {
        const std::uint64_t bits = evaluate(*subject, context).bits;
        if (between) {
            write_flags(out, entries, *between, bits);
        } else {
            write_symbolic(out, entries, bits);
        }
    });
}

}  // namespace

const Node* call_name_table(const HelperCall& call) {
    const std::string_view name = call.name.ends_with("_u64") ? call.name.substr(0, call.name.size() - 4) : call.name;
    const std::span arguments{call.arguments};
    if (name == "__print_symbolic" && !arguments.empty()) {
        return table_call(call, call[0], nullptr, arguments.subspan(1));
    }
    if (name == "__print_flags" && arguments.size() >= 2)
        return table_call(call, call[0], call[1], arguments.subspan(2));
    // What those macros expand to. The newest kernels add the table's size.
    if (name == "trace_print_symbols_seq" && arguments.size() >= 3 && call[2]->op == Op::List) {
        return table_call(call, call[1], nullptr, call[2]->children);
    }
    if (name == "trace_print_flags_seq" && arguments.size() >= 4 && call[3]->op == Op::List) {
        return table_call(call, call[2], call[1], call[3]->children);
    }
    return nullptr;
}

}  // namespace traceevt
