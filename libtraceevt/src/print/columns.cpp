#include "print/columns.hpp"

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "print/pointer_forms.hpp"
#include "print/stand_ins.hpp"

namespace traceevt {
namespace {

using Target = Column::Target;

struct Use {
    bool as_text = false;
    bool as_bytes = false;
    bool as_address = false;
    Target target = Target::Nothing;
};

/// `conversion` is null where the value goes into a helper or a computation.
void note_uses(const Node& whole, const Conversion* conversion, std::map<const Field*, Use>& uses) {
    const Node& node = whole.uncast();
    const char type = conversion == nullptr ? '\0' : conversion->type;
    if (node.op == Op::Bytes) (type == 's' ? uses[node.field].as_text : uses[node.field].as_bytes) = true;
    if (node.op == Op::Load && (type == 'p' || type == 's')) {
        Use& use = uses[node.field];
        use.as_address = !conversion->form.starts_with('e');
        if (type == 's' || symbol_form(conversion->form)) use.target = type == 's' ? Target::String : Target::Symbol;
    }
    for (std::size_t i = 0; i < node.children.size(); ++i) {
        const bool chosen = node.op == Op::OrElse || (node.op == Op::Conditional && i > 0);
        // A test of a string's first byte, or of its length, does not make it binary.
        if (!chosen && (node.op == Op::Conditional || node.op == Op::Call)) continue;
        note_uses(node[i], chosen ? conversion : nullptr, uses);
    }
}

bool is_code_address(const EventType& type, const Field& field) {
    const std::string_view names = type.system() == "ftrace" ? " ip parent_ip func retaddr caller "
                                                             : " call_site __probe_ip __probe_func __probe_ret_ip ";
    return contains(names, " " + field.name + " ") || (type.system() == "perf" && field.name == "ip");
}

Column column_of(const EventType& type, const Field& field, Use use, Abi abi) {
    Column column{field.name, Column::Kind::Numbers, field.is_number() ? use.target : Target::Nothing, &field};
    if (field.value_size >= abi.long_size && is_code_address(type, field)) {
        column.kind = field.is_number() ? Column::Kind::Address : Column::Kind::Addresses;
        column.target = Target::Symbol;
    } else if (field.is_number()) {
        column.kind =
            use.as_address || field.kind == Field::Kind::Pointer ? Column::Kind::Address : Column::Kind::Number;
    } else if (field.kind == Field::Kind::Strings) {
        column.kind = Column::Kind::Texts;
    } else if (field.value_size == 1) {
        column.kind = use.as_text || (field.kind == Field::Kind::String && !use.as_bytes) ? Column::Kind::Text
                                                                                          : Column::Kind::Bytes;
        if (column.kind == Column::Kind::Bytes && field.kind != Field::Kind::String && field.is_signed)
            column.kind = Column::Kind::Numbers;
        if (type.system() == "ftrace" && type.name() == "raw_data") column.kind = Column::Kind::Bytes;
    }
    return column;
}

}  // namespace

Columns::Columns(Environment& environment, const EventType& type)
    : environment_(&environment), type_(&type), context_{.order = environment.abi().order} {
    std::map<const Field*, Use> uses;
    const PrintFormat format{environment, type, type.print_format()};
    for (const Piece& piece : format.pieces()) {
        if (piece.value != nullptr) note_uses(*piece.value, &piece.conversion, uses);
    }
    for (const Field& field : type.own_fields()) {
        if (std::ranges::count(columns_, field.name, &Column::name) == 0)
            columns_.push_back(column_of(type, field, uses[&field], environment.abi()));
    }
    for (std::uint32_t& owner : owners_) owner = environment.cache.new_owner();
    if (!is_message(type)) return;
    const char* source = type.name() == "bprint"  ? R"("%s", __bprint(__slot(REC->fmt), REC->buf))"
                         : type.name() == "bputs" ? R"("%s", REC->str)"
                                                  : R"("%s", REC->buf)";
    message_.emplace(environment, PrintFormat{environment, type, source});
    columns_.push_back({"text", Column::Kind::Message});
}

std::optional<Bytes> Columns::items(const Column& column, Bytes payload) const {
    const Field& field = *column.field;
    if (column.kind != Column::Kind::Addresses) return field.bytes(payload);
    if (field.offset > payload.size()) return std::nullopt;
    const Bytes frames = payload.subspan(field.offset);
    const Field* size = type_->find_field("size");
    const std::uint64_t most = std::min<std::uint64_t>(
        frames.size() / field.value_size, size == nullptr ? UINT64_MAX : size->number(payload).value_or(0));
    std::size_t count = 0;
    for (; count < most; ++count) {
        const std::uint64_t frame = narrowed(field.element(&frames[count * field.value_size]), field.value_size, true);
        if (frame == 0 || frame == UINT64_MAX) break;
    }
    return frames.first(count * field.value_size);
}

std::optional<std::string_view> Columns::text(const Column& column, Bytes payload) {
    if (column.field != nullptr || !message_)
        return column.field == nullptr ? std::nullopt : column.field->text(payload);
    message_text_.clear();
    context_.payload = payload;
    message_->write(context_, message_text_);
    message_text_.drop_final_newline(0);
    return message_text_.view();
}

std::span<const std::optional<std::string_view>> Columns::texts(const Column& column, Bytes payload) {
    texts_.clear();
    for (std::size_t i = 0; i < column.field->string_count(); ++i) {
        // Even an empty string has its NUL.
        const Bytes bytes = column.field->string(i).bytes(payload).value_or(Bytes{});
        texts_.push_back(bytes.empty() ? std::nullopt : std::optional{until_nul(as_text(bytes))});
    }
    return texts_;
}

void Columns::write_texts(TextBuffer& out, const Column& column, Bytes payload) {
    out.push('[');
    const std::size_t start = out.size();
    for (const std::optional<std::string_view>& text : texts(column, payload)) {
        if (out.size() != start) out.push(',');
        if (text) {
            append_json_string(out, *text);
        } else {
            out.append("null");
        }
    }
    out.push(']');
}

void Columns::write_target(TextBuffer& out, const Column& column, std::uint64_t address) {
    environment_->cache.write(owners_.at(static_cast<std::size_t>(column.target)), address, out, [&](TextBuffer& text) {
        if (column.target == Target::String) return text.append(environment_->string_at(address).value_or(""));
        const std::optional<Symbol> symbol = environment_->symbol(address);
        if (!symbol) return;
        text.append(symbol->name);
        if (address == symbol->address) return;
        text.push('+');
        text.prefixed_hex(address - symbol->address);
    });
}

std::string flat_name(const Column& column) {
    return contains(" ts cpu pid comm instance ", " " + column.name + " ") ? "field_" + column.name : column.name;
}

}  // namespace traceevt
