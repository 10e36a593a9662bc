#include "values/columns.hpp"

#include "base/strings.hpp"
#include "print/decoders/decoder.hpp"
#include "print/pointer_forms.hpp"
#include "print/stand_ins.hpp"
#include "schema/common_fields.hpp"
#include "schema/sample_fields.hpp"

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
    if (node.op == Op::Bytes && type == 's') uses[node.field].as_text = true;
    if (node.op == Op::Bytes && type != 's') uses[node.field].as_bytes = true;
    if (node.op == Op::Load && (type == 'p' || type == 's')) {
        Use& use = uses[node.field];
        use.as_address = !conversion->form.starts_with('e');
        if (type == 's' || symbol_form(conversion->form)) use.target = type == 's' ? Target::String : Target::Symbol;
    }
    // A name that a helper prints unless it is empty.
    if (node.op == Op::Conditional && type == 's' && node[0].field != nullptr && node[0].field == node[1].field &&
        node[0].field->kind == Field::Kind::String)
        uses[node[0].field].as_text = true;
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
    return names.contains(" " + field.name + " ") || (type.system() == "perf" && field.name == "ip");
}

Column::Kind column_kind(const EventType& type, const Field& field, Use use) {
    using Kind = Column::Kind;
    if (field.is_number()) return use.as_address || field.kind == Field::Kind::Pointer ? Kind::Address : Kind::Number;
    if (field.kind == Field::Kind::Strings) return Kind::Texts;
    if (field.value_size != 1) return Kind::Numbers;
    if (type.system() == "ftrace" && type.name() == "raw_data") return Kind::Bytes;
    if (use.as_text || (field.kind == Field::Kind::String && !use.as_bytes)) return Kind::Text;
    return field.kind != Field::Kind::String && field.is_signed ? Kind::Numbers : Kind::Bytes;
}

Column column_of(const EventType& type, const Field& field, Use use, Abi abi) {
    using Kind = Column::Kind;
    Column column{.kind = column_kind(type, field, use), .field = &field, .name = field.name};
    if (column.kind == Kind::Address) column.target = use.target;
    if (field.value_size >= abi.long_size && is_code_address(type, field)) {
        column.kind = field.is_number() ? Kind::Address : Kind::Addresses;
        column.target = Target::Symbol;
    }
    if (column.target == Target::Symbol && body_of(type) != nullptr && type.system() == "ftrace") {
        return {.kind = field.is_number() ? Kind::Text : Kind::Texts,
                .target = Target::Symbol,
                .holds_names = true,
                .field = &field,
                .name = field.name};
    }
    if (const Field* offset = type.system() == "perf" ? type.find_field("file_offset") : nullptr;
        offset != nullptr && offset->offset == sample_fields::kFileOffset &&
        (field.name == "ip" || (field.name == "addr" && type.find_field("to_function") != nullptr))) {
        column.target = Target::Symbol;
        column.key_offset = field.offset + sample_fields::kKeyDistance;
    }
    column.is_signed = field.is_signed && (column.kind == Kind::Number || column.kind == Kind::Numbers);
    column.is_inline = field.storage == Field::Storage::Inline;
    column.end = field.offset + field.size;
    if (field.is_number()) {
        column.slice = Slice::of(field);
        if (!column.is_signed) column.slice.mask = narrowed(UINT64_MAX, field.value_size, false);
        column.end = std::max(column.end, column.slice.end());
    }
    return column;
}

}  // namespace

bool has_decoded_text(const EventType& type) {
    return type.find_field(kTextColumnName) == nullptr && calls_decoder(type.print_format());
}

bool has_column(const EventType& type, std::string_view name) {
    return type.find_field(name) != nullptr || (name == kTextColumnName && has_decoded_text(type));
}

Columns::Columns(Environment& environment, const EventType& type)
    : environment_(&environment),
      type_(&type),
      order_(environment.abi().order),
      frame_count_(type.find_field("size")),
      context_{.order = order_} {
    std::map<const Field*, Use> uses;
    const PrintFormat format{environment, type, type.print_format()};
    for (const Piece& piece : format.pieces()) {
        if (piece.value != nullptr) note_uses(*piece.value, &piece.conversion, uses);
    }
    for (const Field& field : type.fields().first(type.fields().size() - type.own_fields().size()))
        common_.push_back(column_of(type, field, {}, environment.abi()));
    for (const Field& field : type.own_fields()) {
        if (std::ranges::count(columns_, field.name, &Column::name) == 0)
            columns_.push_back(column_of(type, field, uses[&field], environment.abi()));
    }
    for (std::uint32_t& owner : owners_) owner = environment.cache.new_owner();
    if (has_decoded_text(type)) {
        message_.emplace(compile_event(environment, type, Style::Kernel));
        columns_.push_back({.kind = Column::Kind::Message, .name = std::string{kTextColumnName}});
    }
    if (!is_message(type)) return;
    const bool is_packed = body_of(type) == nullptr;
    const char* source = is_packed && type.name() == "bprint"  ? R"("%s", __bprint(__slot(REC->fmt), REC->buf))"
                         : is_packed && type.name() == "bputs" ? R"("%s", REC->str)"
                         : is_packed                           ? R"("%s", REC->buf)"
                                                               : R"("%s", __get_str(buf))";
    message_.emplace(environment, PrintFormat{environment, type, source});
    columns_.push_back({.kind = Column::Kind::Message, .name = std::string{kTextColumnName}});
}

const Column* Columns::of_field(std::string_view name) const {
    for (const std::vector<Column>* columns : {&common_, &columns_}) {
        const auto found = std::ranges::find(*columns, name, &Column::name);
        if (found != columns->end() && (found->field != nullptr || has_decoded_text(*type_))) return &*found;
    }
    return nullptr;
}

const Column& Columns::call_chain() {
    static const Column column{.kind = Column::Kind::Addresses, .target = Target::Symbol, .name = "call_chain"};
    return column;
}

std::string_view Columns::message_of(Bytes payload) {
    message_text_.clear();
    context_.payload = payload;
    message_->write(context_, message_text_);
    message_text_.drop_final_newline(0);
    return message_text_.view();
}

std::optional<std::string_view> Columns::name_at(std::uint64_t address) const {
    const std::optional<Symbol> symbol = environment_->symbol(address);
    return symbol && symbol->name != "?" ? std::optional{symbol->name} : std::nullopt;
}

Texts Columns::texts_of(const Column& column, Bytes payload) {
    texts_.clear();
    for (const std::uint64_t frame : column.holds_names ? frames_of(column, payload) : Numbers{})
        texts_.push_back(name_at(frame));
    for (std::size_t i = 0; i < column.field->string_count(); ++i) {
        // Even an empty string has its NUL.
        const Bytes bytes = column.field->string(i).bytes(payload).value_or(Bytes{});
        texts_.push_back(bytes.empty() ? std::nullopt : std::optional{until_nul(as_text(bytes))});
    }
    return texts_;
}

bool Columns::load_elements(const Column& column, Bytes payload) {
    const Field& field = *column.field;
    if (column.kind == Column::Kind::Addresses) return load_frames(field, payload);
    const std::optional<Bytes> bytes = field.bytes(payload);
    if (!bytes) return false;
    elements_.resize(bytes->size() / field.value_size);
    for (std::size_t i = 0; i < elements_.size(); ++i) elements_[i] = field.element(&(*bytes)[i * field.value_size]);
    return true;
}

/// The format declares 8 frames, but a record has as many as the stack had. Old kernels end them with 0 or -1.
bool Columns::load_frames(const Field& field, Bytes payload) {
    if (field.offset > payload.size()) return false;
    const std::uint64_t most = frame_count_ == nullptr ? UINT64_MAX : frame_count_->number(payload).value_or(0);
    const std::uint64_t all_ones = narrowed(UINT64_MAX, field.value_size, false);
    elements_.clear();
    for (std::size_t at = field.offset; at + field.value_size <= payload.size() && elements_.size() < most;
         at += field.value_size) {
        const std::uint64_t frame = field.element(&payload[at]) & all_ones;
        if (frame == 0 || frame == all_ones) break;
        elements_.push_back(frame);
    }
    return true;
}

void Columns::spell_symbol(TextBuffer& out, Target target, std::uint64_t address) const {
    if (target == Target::String) return out.append(environment_->string_at(address).value_or(""));
    const std::optional<Symbol> symbol = environment_->symbol(address);
    if (!symbol) return;
    out.append(symbol->name);
    if (address == symbol->address) return;
    out.push('+');
    out.prefixed_hex(address - symbol->address);
}

std::string_view Columns::symbol(const Column& column, std::uint64_t address) {
    symbol_.clear();
    write_symbol(symbol_, column, address);
    return symbol_.view();
}

}  // namespace traceevt
