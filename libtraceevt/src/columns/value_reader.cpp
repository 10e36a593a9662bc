#include <fmt/core.h>

#include <traceevt/text.hpp>
#include <traceevt/values.hpp>

#include "base/strings.hpp"
#include "columns/trace_columns.hpp"
#include "print/stand_ins.hpp"
#include "values/flat_names.hpp"

namespace traceevt {
namespace {

using OptionalStrings = std::vector<std::optional<std::string>>;

struct ValueCopier {
    void null() {}
    void number(std::uint64_t value, bool is_signed) {
        if (is_signed) {
            result = static_cast<std::int64_t>(value);
        } else {
            result = value;
        }
    }
    void address(std::uint64_t value) { result = value; }
    void text(std::string_view value) { result = std::string{until_nul(value)}; }
    void bytes(Bytes value) { result = std::vector(value.begin(), value.end()); }
    void numbers(Numbers values, bool is_signed) {
        if (!is_signed) return addresses(values);
        result = std::vector<std::int64_t>(values.begin(), values.end());
    }
    void addresses(Numbers frames) { result = std::vector(frames.begin(), frames.end()); }
    void texts(Texts values) { result = OptionalStrings(values.begin(), values.end()); }

    FieldValue result;
};

struct SymbolCopier : IgnoresValues {
    void address(std::uint64_t value) {
        if (std::optional<std::string> symbol = symbol_at(value)) result = std::move(*symbol);
    }
    void addresses(Numbers frames) {
        OptionalStrings symbols;
        for (const std::uint64_t frame : frames) symbols.push_back(symbol_at(frame));
        result = std::move(symbols);
    }
    [[nodiscard]] std::optional<std::string> symbol_at(std::uint64_t value) const {
        const std::string_view symbol = columns->symbol(*column, value);
        return symbol.empty() ? std::nullopt : std::optional<std::string>{symbol};
    }

    Columns* columns;
    const Column* column;
    FieldValue result;
};

}  // namespace

/// The values that the events of one type have.
struct TypeValues {
    struct Entry {
        std::string name;
        const Column* column;
        bool is_symbol;
    };

    explicit TypeValues(Columns& its_columns) : columns(&its_columns) {
        for (const Column& column : columns->list()) {
            entries.push_back({column.name, &column, false});
            const std::string symbol = column.name + kSymbolSuffix;
            if (column.has_symbols() && columns->type().find_field(symbol) == nullptr)
                entries.push_back({symbol, &column, true});
        }
    }

    [[nodiscard]] FieldValue read(const Column& column, bool is_symbol, Bytes payload) const {
        if (is_symbol) {
            SymbolCopier copier{{}, columns, &column, {}};
            columns->visit(column, payload, copier);
            return std::move(copier.result);
        }
        ValueCopier copier;
        columns->visit(column, payload, copier);
        return std::move(copier.result);
    }

    Columns* columns;
    std::vector<Entry> entries;
    std::optional<Program> program;
};

class detail::ValueTables {
public:
    explicit ValueTables(const Trace& trace) : columns_(trace) {}

    TypeValues& of(const RawEvent& event) {
        Recent& recent = recent_[event.type->id() % recent_.size()];
        if (recent.type != event.type || recent.file != event.file || recent.instance != event.instance) {
            Columns& columns = columns_.of(*event.type, event.file, event.instance);
            TypeValues& values = types_.try_emplace(&columns, columns).first->second;
            recent = {event.type, event.file, std::string{event.instance}, &values};
        }
        return *recent.values;
    }

    TextBuffer text;

private:
    struct Recent {
        const EventType* type = nullptr;
        std::size_t file = 0;
        std::string instance;
        TypeValues* values = nullptr;
    };

    TraceColumns columns_;
    std::array<Recent, 64> recent_;
    std::map<const Columns*, TypeValues> types_;
};

ValueReader::ValueReader(const Trace& trace) : tables_(std::make_unique<detail::ValueTables>(trace)) {}
ValueReader::ValueReader(ValueReader&& other) noexcept = default;
ValueReader& ValueReader::operator=(ValueReader&& other) noexcept = default;
ValueReader::~ValueReader() = default;

std::vector<NamedValue> ValueReader::values(const RawEvent& event) {
    if (event.type == nullptr) return {};
    const TypeValues& type = tables_->of(event);
    std::vector<NamedValue> all;
    all.reserve(type.entries.size());
    for (const auto& [name, column, is_symbol] : type.entries)
        all.push_back({name, type.read(*column, is_symbol, event.payload)});
    return all;
}

FieldValue ValueReader::value(const RawEvent& event, std::string_view name) {
    if (event.type == nullptr) throw Error(fmt::format("a gap, or an event with no format, has no field '{}'", name));
    const TypeValues& type = tables_->of(event);
    const auto entry = std::ranges::find(type.entries, name, &TypeValues::Entry::name);
    if (entry != type.entries.end()) return type.read(*entry->column, entry->is_symbol, event.payload);
    if (const Column* common = type.columns->of_field(name)) return type.read(*common, false, event.payload);
    std::vector<std::string_view> names;
    for (const TypeValues::Entry& known : type.entries) names.emplace_back(known.name);
    throw Error(fmt::format("{} has no field '{}'{}", event.type->name(), name, suggestion(name, names)));
}

std::string_view ValueReader::text(const RawEvent& event) {
    if (event.type == nullptr) return "?";
    TypeValues& type = tables_->of(event);
    Environment& environment = type.columns->environment();
    if (!type.program) type.program.emplace(compile_event(environment, *event.type, Style::Kernel));
    Context context{event.payload, environment.abi().order, event.timestamp};
    TextBuffer& out = tables_->text;
    out.clear();
    type.program->write(context, out);
    out.drop_final_newline(0);
    return out.view();
}

}  // namespace traceevt
