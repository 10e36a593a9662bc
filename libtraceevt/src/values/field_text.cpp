#include "values/field_text.hpp"

#include "base/mixed_key.hpp"
#include "base/strings.hpp"
#include "print/stand_ins.hpp"
#include "values/list_text.hpp"
#include "values/syscall_names.hpp"

namespace traceevt {
namespace {

/// Whether the field goes into the value, and not only into a choice between values.
bool is_shown_by(const Node& node, const Field& field) {
    if (node.op == Op::Load) return node.field == &field;
    const std::span<const Node* const> parts = std::span{node.children}.subspan(node.op == Op::Conditional ? 1 : 0);
    return std::ranges::any_of(parts, [&](const Node* part) { return is_shown_by(*part, field); });
}

bool has_words_in(const Piece& piece) {
    return piece.conversion.type == 's' || piece.conversion.type == 'c';
}

/// A KVM exit's reason has other names for each `isa`, and those are still the words of the reason.
bool is_about(const Piece& piece, const Field& field) {
    if (piece.value == nullptr || piece.value->is_unknown() || std::ranges::count(piece.fields, &field) == 0)
        return false;
    const auto is_other = [&](const Field* other) { return other != &field && is_shown_by(*piece.value, *other); };
    return piece.fields.size() == 1 ||
           (has_words_in(piece) && piece.value->uncast().op == Op::Conditional &&
            std::ranges::none_of(piece.fields, is_other) && is_shown_by(*piece.value, field));
}

/// Neighbours that have at most a sign between them, such as a device's two numbers, make one run.
std::vector<std::vector<Piece>> runs_about(const std::vector<Piece>& pieces, const Field& field) {
    std::vector<std::vector<Piece>> runs;
    bool follows_own = false;
    for (const Piece& piece : pieces) {
        const bool is_joined = follows_own && piece.literal.size() <= 1 && piece.literal != " ";
        follows_own = is_about(piece, field);
        if (!follows_own) continue;
        if (!is_joined) runs.emplace_back();
        runs.back().push_back(piece);
        if (!is_joined) runs.back().back().literal = piece.literal.ends_with("0x") ? "0x" : "";
    }
    return runs;
}

bool is_syscall_event(const EventType& type) {
    return type.system() == "raw_syscalls" || type.system() == "syscalls";
}

}  // namespace

std::optional<std::uint64_t> key_of_field(const Field& field, Bytes payload) {
    if (field.is_number()) return field.number(payload);
    const bool is_text = field.kind == Field::Kind::String || field.kind == Field::Kind::Strings;
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < std::max<std::size_t>(field.string_count(), 1); ++i) {
        const std::optional<Bytes> bytes = i == 0 ? field.bytes(payload) : field.string(i).bytes(payload);
        if (!bytes) return std::nullopt;
        key = mixed_key(key, is_text ? until_nul(as_text(*bytes)) : as_text(*bytes));
    }
    return key;
}

FieldText::FieldText(Environment& environment, const EventType& type, std::string_view field)
    : columns_(environment, type),
      column_(columns_.of_field(field)),
      read_fields_{column_->field},
      context_{.order = environment.abi().order} {
    if (column_->kind == Column::Kind::Number) take_pieces();
    if (column_->field != nullptr) return;
    read_fields_.clear();
    for (const Field& own : type.own_fields()) read_fields_.push_back(&own);
}

void FieldText::take_pieces() {
    const EventType& type = columns_.type();
    const Program& program = program_.emplace(compile_for_fields(columns_.environment(), type));
    std::vector<std::vector<Piece>> runs = runs_about(program.format().pieces(), *column_->field);
    const auto is_the_number = [&](const std::vector<Piece>& run) {
        return run.size() == 1 && !has_words_in(run[0]) && run[0].value->uncast().op == Op::Load;
    };
    has_words_ = std::ranges::any_of(runs, [](const auto& run) { return std::ranges::any_of(run, has_words_in); });
    if (!std::ranges::all_of(runs, is_the_number)) {
        std::erase_if(runs, is_the_number);
    } else if (!runs.empty()) {
        // Only its base is worth keeping, and a system call's arguments are all printed in one.
        runs.resize(runs[0][0].conversion.is_decimal() || is_syscall_event(type) ? 0 : 1);
    }
    for (std::vector<Piece>& run : runs) {
        if (!pieces_.empty()) run[0].literal.insert(0, " ");
        for (Piece& piece : run) {
            std::ranges::copy_if(piece.fields, std::back_inserter(read_fields_),
                                 [&](const Field* other) { return other != column_->field; });
            pieces_.push_back(std::move(piece));
        }
    }
}

std::uint64_t FieldText::key_of(Bytes payload) const {
    // An array of `char` that is printed as bytes goes on after a NUL.
    if (column_->kind == Column::Kind::Bytes)
        return mixed_key(0, as_text(column_->field->bytes(payload).value_or(Bytes{})));
    std::uint64_t key = 0;
    for (const Field* field : read_fields_) {
        const std::optional<std::uint64_t> part = key_of_field(*field, payload);
        key = mixed_key(key + (part ? 0 : 1), part.value_or(0));
    }
    return key;
}

void FieldText::write_number(TextBuffer& out, Bytes payload, std::uint64_t value) {
    const EventType& type = columns_.type();
    const std::string& name = column_->name;
    if (is_syscall_event(type)) {
        const auto number = static_cast<std::int64_t>(value);
        const Catalog& catalog = columns_.environment().catalog();
        if (name == "id" && type.system() == "raw_syscalls")
            return out.append(SyscallNames{catalog}.name(static_cast<std::int32_t>(number)));
        if (column_->field == type.own_fields().data() && !syscall_of(type).empty())
            return out.append(syscall_of(type));
        if (name == "ret" && SyscallNames::is_error(number)) return out.append(SyscallNames{catalog}.error(number));
    }
    const std::size_t start = out.size();
    context_.payload = payload;
    context_.scratch_used = context_.inner_text = 0;
    write_pieces(out, pieces_, context_, columns_.environment());
    const std::string words{trimmed(out.view().substr(start))};
    out.truncate(start);
    if (words.empty()) return out.integer(value, column_->is_signed);
    out.append(words);
}

struct FieldText::Writer {
    void null() const { out->push('?'); }
    void number(std::uint64_t value, bool /*is_signed*/) const { field->write_number(*out, payload, value); }
    void address(std::uint64_t value) const {
        const std::size_t start = out->size();
        if (field->column_->has_symbols()) field->columns_.write_symbol(*out, *field->column_, value);
        if (out->size() == start) out->prefixed_hex(value);
    }
    void text(std::string_view value) const { out->append_until_nul(value); }
    void bytes(Bytes value) const { out->hex_bytes(value, " "); }
    void numbers(Numbers /*values*/, bool /*is_signed*/) const { stored_bytes(); }
    void addresses(Numbers /*frames*/) const { stored_bytes(); }
    void texts(Texts values) const { write_list(*out, values); }

    void stored_bytes() const {
        const std::optional<Bytes> stored = field->column_->field->bytes(payload);
        if (!stored) return null();
        bytes(*stored);
    }

    FieldText* field;
    TextBuffer* out;
    Bytes payload;
};

void FieldText::write(TextBuffer& out, Bytes payload) {
    columns_.visit(*column_, payload, Writer{this, &out, payload});
}

std::string FieldText::text_of(Bytes payload) {
    TextBuffer text;
    write(text, payload);
    return std::string{text.view()};
}

FieldText* FieldTexts::add(std::uint32_t boot, std::uint16_t id) {
    const EventType* type = catalog_->find(id);
    FieldText* text = nullptr;
    if (type != nullptr && has_column(*type, field_))
        text = &made_.try_emplace({boot, id}, environments_->of(boot), *type, field_).first->second;
    return cache_.add(text, id, boot + 1);
}

}  // namespace traceevt
