#include "spans/syscall_text.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"

namespace traceevt {

SyscallText::Argument SyscallText::argument_for(const EventType& type, const Field& field) {
    using enum Argument::Form;
    const std::string& name = field.name;
    Argument argument{&field, Decimal};
    if (field.kind == Field::Kind::Pointer || field.type.contains('*') ||
        (name.contains("addr") && !name.contains("len")) || name == "brk" ||
        (field.type == "unsigned long" && (name == "start" || name == "newsp" || name == "tls"))) {
        argument.form = Pointer;
    } else if (name.ends_with("dfd") || name == "dirfd") {
        argument.form = Folder;
    } else if (field.type == "umode_t") {
        argument.form = Octal;
    } else if (name.contains("flag") || name.contains("mask") || name == "prot" || name == "cmd" ||
               name.starts_with("arg")) {
        FieldText& text = words_.emplace_back(*environment_, type, name);
        argument.form = Hex;
        if (text.has_words()) argument.words = &text;
    }
    // What `write` is given is bytes, and is copied too.
    const std::string copy = fmt::format("__{}_val", name);
    if (type.print_format().contains("__get_str(" + copy)) argument.copy = type.find_field(copy);
    return argument;
}

const SyscallText::Signature& SyscallText::signature_of(std::string_view name) {
    const auto key = reinterpret_cast<std::uintptr_t>(name.data());
    if (const Signature* known = signatures_.find(key)) return *known;
    Signature signature{
        .returns_address =
            std::string_view{" mmap mmap2 mmap_pgoff old_mmap mremap brk shmat "}.contains(fmt::format(" {} ", name))};
    // The kernel's own names for `stat` and its like start with `new`.
    for (const std::string_view prefix : {"sys_enter_", "sys_enter_new"}) {
        const EventType* type = environment_->catalog().find("syscalls", fmt::format("{}{}", prefix, name));
        if (signature.type == nullptr && type != nullptr && !type->own_fields().empty()) signature.type = type;
    }
    if (signature.type != nullptr) {
        for (const Field& field : signature.type->own_fields().subspan(1)) {
            if (field.is_number()) signature.arguments.push_back(argument_for(*signature.type, field));
        }
    }
    return signatures_.add(std::move(signature), key);
}

void SyscallText::write_value(TextBuffer& out, const Argument& argument, std::uint64_t value) {
    using enum Argument::Form;
    constexpr std::int32_t kCurrentFolder = -100;
    if (argument.form == Pointer && value == 0) return out.append("NULL");
    if (argument.form == Folder && static_cast<std::int32_t>(value) == kCurrentFolder) return out.append("AT_FDCWD");
    if (value == 0) return out.push('0');
    if (argument.form == Octal) return out.append(fmt::format("0{:o}", value));
    const Field* field = argument.field;
    if (field == nullptr) return out.prefixed_hex(value);
    if (argument.form == Hex || argument.form == Pointer)
        return out.prefixed_hex(narrowed(value, field->value_size, false));
    // The kernel declares some descriptors as unsigned, which programs give as -1.
    if (field->name == "fd") return out.signed_decimal(static_cast<std::int32_t>(value));
    out.integer(narrowed(value, field->value_size, field->is_signed), field->is_signed);
}

void SyscallText::write_named_arguments(TextBuffer& out, const Signature& signature, Bytes payload) const {
    for (const Argument& argument : signature.arguments) {
        if (&argument != signature.arguments.data()) out.append(", ");
        const std::optional<std::uint64_t> value = argument.field->number(payload);
        const std::string_view text = argument.copy == nullptr ? "" : argument.copy->text(payload).value_or("");
        if (!value) {
            out.push('?');
        } else if (!text.empty()) {
            out.push('"');
            for (const char c : text) {
                if (c == '"' || c == '\\') out.push('\\');
                out.push(c);
            }
            out.push('"');
        } else if (argument.words != nullptr) {
            argument.words->write(out, payload);
        } else {
            write_value(out, argument, *value);
        }
    }
}

void SyscallText::write_raw_arguments(TextBuffer& out, const Signature& signature, const SpanEvent& entry) {
    const Field* const* known = raw_arguments_.find(entry.type);
    const Field* field =
        known != nullptr ? *known
                         : raw_arguments_.add(environment_->catalog().find(entry.type)->find_field("args"), entry.type);
    const std::optional<Bytes> bytes = field == nullptr ? std::nullopt : field->bytes(entry.payload);
    if (!bytes) return out.push('?');
    std::size_t count = bytes->size() / field->value_size;
    if (signature.type != nullptr) count = std::min(count, signature.arguments.size());
    for (std::size_t i = 0; i < count; ++i) {
        if (i != 0) out.append(", ");
        write_value(out, signature.type == nullptr ? Argument{} : signature.arguments[i],
                    field->element(&(*bytes)[i * field->value_size]));
    }
}

std::optional<std::int64_t> SyscallText::result_of(const FoundSpan& span) {
    const NumberField* field = results_.find(span.last.type);
    if (field == nullptr) field = &results_.add({environment_->catalog().find(span.last.type), "ret"}, span.last.type);
    const std::optional<std::uint64_t> result = field->in(span.last.payload);
    if (!result) return std::nullopt;
    return static_cast<std::int64_t>(narrowed(*result, environment_->abi().long_size, true));
}

std::string_view SyscallText::error(std::int64_t result) {
    const auto key = static_cast<std::uint64_t>(result);
    const std::string* known = errors_.find(key);
    return known != nullptr ? *known : errors_.add(numbers_.error(result), key);
}

void SyscallText::write(TextBuffer& out, const FoundSpan& span) {
    const Signature& signature = signature_of(span.name);
    out.append(span.name);
    out.push('(');
    if (signature.type != nullptr && signature.type->id() == span.first.type) {
        write_named_arguments(out, signature, span.first.payload);
    } else {
        write_raw_arguments(out, signature, span.first);
    }
    out.append(") = ");
    const std::optional<std::int64_t> result = result_of(span);
    if (!result) return out.push('?');
    if (SyscallNames::is_error(*result)) {
        out.append("-1 ");
        out.append(error(*result));
    } else if (signature.returns_address) {
        out.prefixed_hex(narrowed(static_cast<std::uint64_t>(*result), environment_->abi().long_size, false));
    } else {
        out.signed_decimal(*result);
        if (is_doubtful(span, *result)) out.append(fmt::format(" (or {})", error(-*result)));
    }
}

}  // namespace traceevt
