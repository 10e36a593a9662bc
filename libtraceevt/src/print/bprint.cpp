#include "print/bprint.hpp"

#include "base/limits.hpp"
#include "catalog/parts.hpp"
#include "print/pointer_forms.hpp"

namespace traceevt {
namespace {

bool is_stored_as_address(std::string_view form) {
    return form.empty() ||
           (std::string_view{"SsxKeFf"}.find(form[0]) != std::string_view::npos && !form.starts_with("fw"));
}

}  // namespace

class PackedPrinter::Reader {
public:
    Reader(Bytes bytes, ByteOrder order, Packing rules) : packing(rules), bytes_(bytes), order_(order) {}

    /// Even 8 bytes are aligned to no more than 4.
    [[gnu::always_inline]] std::optional<std::uint64_t> number(std::size_t size) {
        const std::size_t alignment = std::min<std::size_t>(size, 4);
        used_ = ((used_ + alignment - 1) & ~(alignment - 1)) + size;
        return used_ <= bytes_.size() ? std::optional{load(&bytes_[used_ - size], size, order_)} : std::nullopt;
    }

    /// It needs room for all the bytes.
    [[gnu::always_inline]] char* copy_string(char* at) {
        char* end = used_ < bytes_.size() ? write_until_nul(at, as_text(bytes_.subspan(used_))) : at;
        used_ += static_cast<std::size_t>(end - at) + 1;
        return end;
    }

    [[nodiscard]] std::size_t size() const { return bytes_.size(); }
    /// False once an argument has reached past the end.
    [[nodiscard]] bool is_whole() const { return used_ <= bytes_.size(); }

    /// Whether the arguments took just the bytes that the record has, on a kernel that pads records to `alignment`.
    [[nodiscard]] bool fits(std::size_t alignment) const { return round_up(used_, alignment) == bytes_.size(); }

    Packing packing;
    /// A short argument that was read as 4 bytes had more bits than its type. It was likely two.
    bool saw_overflow = false;

private:
    Bytes bytes_;
    ByteOrder order_;
    std::size_t used_ = 0;
};

PackedPrinter::PackedPrinter(Environment& environment)
    : environment_(&environment), is_release_stated_(stated_release(environment.catalog()).has_value()) {
    const Release release = likely_release(environment.catalog());
    likely_ = {.wide_shorts = release >= Release{6, 14}, .rendered_pointers = release >= Release{4, 16}};
}

PackedPrinter::Way PackedPrinter::way_of(const Conversion& conversion) {
    if (conversion.type == 0) return Way::End;
    if (conversion.has_flags() || conversion.width >= 0 || conversion.width_is_argument ||
        conversion.precision_is_argument)
        return Way::General;
    if (conversion.type == 's') return Way::String;
    if (conversion.size < 4) return Way::General;
    return conversion.is_decimal() ? Way::Decimal : conversion.type == 'x' ? Way::Hex : Way::General;
}

const PackedPrinter::Format* PackedPrinter::format_at(std::uint64_t address) {
    if (const Format* known = formats_.find(address)) return known;
    const std::optional<std::string_view> text = environment_->string_at(address);
    if (!text) return nullptr;
    Format format;
    for (const auto& [literal, conversion] : parse_printf(*text, environment_->abi().long_size)) {
        format.steps.push_back({PaddedText{literal}, way_of(conversion), conversion.is_signed(), conversion});
        format.room += literal.size() + kNumberRoom;
        format.depends_on_packing = format.depends_on_packing || (conversion.is_integer() && conversion.size < 4) ||
                                    !is_stored_as_address(conversion.form);
    }
    return &formats_.add(std::move(format), address);
}

bool PackedPrinter::write_argument(TextBuffer& out, const Conversion& conversion, Reader& reader) {
    const std::size_t start = out.size();
    const bool rendered = reader.packing.rendered_pointers && !is_stored_as_address(conversion.form);
    if (conversion.type == 's' || rendered) {
        out.commit(reader.copy_string(out.room(reader.size())));
        if (!rendered) cut_and_pad(out, start, conversion);
        return reader.is_whole();
    }
    const bool widened = conversion.size < 4 && reader.packing.wide_shorts;
    const std::optional<std::uint64_t> value = reader.number(conversion.type == 'c' ? 1
                                                             : widened              ? 4
                                                                                    : conversion.size);
    if (!value) return false;
    if (widened && conversion.type != 'c' && narrowed(*value, conversion.size, false) != *value &&
        narrowed(*value, conversion.size, true) != narrowed(*value, 4, true)) {
        reader.saw_overflow = true;
    }
    if (conversion.type == 'p') {
        if (!write_pointer(out, conversion, {*value}, *environment_)) write_unknown(out, *value);
    } else if (conversion.type == 'c') {
        out.push(static_cast<char>(*value));
        pad(out, start, conversion);
    } else {
        write_integer(out, conversion, *value, environment_->is_kernel());
    }
    return true;
}

void PackedPrinter::write_general(TextBuffer& out, const Conversion& conversion, Reader& reader) {
    const auto count = [&] { return static_cast<std::int32_t>(reader.number(4).value_or(0)); };
    Conversion given = conversion;
    if (given.width_is_argument) given.set_width(count());
    if (given.precision_is_argument) given.set_precision(count());
    if (!write_argument(out, given, reader)) out.push('?');
}

void PackedPrinter::write(TextBuffer& out, const Format& format, Reader& callers_reader) {
    const std::size_t start = out.size();
    const std::size_t room = format.room + callers_reader.size();
    // No call gets the address of this copy, so it stays in registers.
    Reader reader = callers_reader;
    char* at = out.room(room);
    for (const Step& step : format.steps) {
        at = step.literal.write<16>(at);
        if (step.way <= Way::Hex) {
            const bool is_long = step.conversion.size == 8;
            const std::optional<std::uint64_t> value = is_long ? reader.number(8) : reader.number(4);
            if (!value) {
                *at++ = '?';
            } else if (step.way == Way::Hex) {
                at = write_hex(at, *value);
            } else if (step.is_signed && *value >> (is_long ? 63 : 31) != 0) {
                at = write_signed(at, static_cast<std::int64_t>(narrowed(*value, step.conversion.size, true)));
            } else {
                at = write_decimal(at, *value);
            }
        } else if (step.way == Way::String) {
            at = reader.copy_string(at);
            if (!reader.is_whole()) *at++ = '?';
        } else if (step.way == Way::General) {
            out.commit(at);
            callers_reader = reader;
            write_general(out, step.conversion, callers_reader);
            reader = callers_reader;
            if (out.size() - start > limits::kEventText) return out.push('?');
            at = out.room(room);
        }
    }
    out.commit(at);
    callers_reader = reader;
}

void PackedPrinter::write(TextBuffer& out, std::uint64_t format_address, Bytes arguments) {
    const Format* format = format_at(format_address);
    if (format == nullptr) {
        write_unknown(out, format_address);
        if (arguments.empty()) return;
        out.truncate(out.size() - 1);
        out.append(",[");
        out.hex_bytes(arguments, " ");
        return out.append("])");
    }
    const std::size_t start = out.size();
    const auto write_as = [&](Packing packing) {
        out.truncate(start);
        Reader reader{arguments, environment_->abi().order, packing};
        write(out, *format, reader);
        return reader;
    };
    if (!format->depends_on_packing) {
        write_as(likely_);
        return;
    }
    // The release decides, unless the record shows it wrong: changes are often carried back to old kernels.
    const std::size_t alignment = *parts_of(environment_->catalog()).pads_records_to_8 ? 8 : 4;
    std::optional<Packing> fitting;
    for (const Packing packing : {likely_, Packing{false, true}, Packing{true, true}, Packing{false, false}}) {
        const Reader reader = write_as(packing);
        if (!reader.fits(alignment)) continue;
        // Padding can make two packings fit. A stated release then outweighs a value that looks too large.
        if (!reader.saw_overflow || is_release_stated_) return;
        if (!fitting) fitting = packing;
    }
    write_as(fitting.value_or(likely_));
}

}  // namespace traceevt
