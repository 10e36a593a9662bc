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
    std::optional<std::uint64_t> number(std::size_t size) {
        const std::size_t alignment = std::min<std::size_t>(size, 4);
        used_ = ((used_ + alignment - 1) & ~(alignment - 1)) + size;
        return used_ <= bytes_.size() ? std::optional{load(&bytes_[used_ - size], size, order_)} : std::nullopt;
    }

    bool copy_string(TextBuffer& out) {
        const std::size_t start = out.size();
        if (used_ < bytes_.size()) out.append_until_nul(as_text(bytes_.subspan(used_)));
        used_ += out.size() - start + 1;
        return used_ <= bytes_.size();
    }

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

const PackedPrinter::Format* PackedPrinter::format_at(std::uint64_t address) {
    if (const auto known = formats_.find(address); known != formats_.end()) return &known->second;
    const std::optional<std::string_view> text = environment_->string_at(address);
    if (!text) return nullptr;
    Format format{.directives = parse_printf(*text, environment_->abi().long_size)};
    for (const auto& [literal, conversion] : format.directives) {
        format.literals.emplace_back(literal);
        const bool has_layout = conversion.has_flags() || conversion.width >= 0 || conversion.width_is_argument ||
                                conversion.precision_is_argument;
        format.is_plain_number.push_back(conversion.is_decimal() && conversion.size >= 4 && !has_layout ? 1 : 0);
        format.depends_on_packing = format.depends_on_packing || (conversion.is_integer() && conversion.size < 4) ||
                                    !is_stored_as_address(conversion.form);
    }
    return &formats_.emplace(address, std::move(format)).first->second;
}

bool PackedPrinter::write_argument(TextBuffer& out, const Conversion& conversion, Reader& reader) {
    const std::size_t start = out.size();
    const bool rendered = reader.packing.rendered_pointers && !is_stored_as_address(conversion.form);
    if (conversion.type == 's' || rendered) {
        const bool whole = reader.copy_string(out);
        if (!rendered) cut_and_pad(out, start, conversion);
        return whole;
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

void PackedPrinter::write(TextBuffer& out, const Format& format, Reader& reader) {
    const std::size_t start = out.size();
    const auto count = [&] { return static_cast<std::int32_t>(reader.number(4).value_or(0)); };
    for (std::size_t i = 0; i < format.directives.size(); ++i) {
        out.append(format.literals[i]);
        const Conversion& conversion = format.directives[i].conversion;
        if (conversion.type == 0) return;
        if (out.size() - start > limits::kEventText) return out.push('?');
        bool whole = false;
        if (format.is_plain_number[i] != 0) {
            const std::optional<std::uint64_t> value = reader.number(conversion.size);
            whole = value.has_value();
            if (value) out.integer(narrowed(*value, conversion.size, conversion.is_signed()), conversion.is_signed());
        } else if (conversion.width_is_argument || conversion.precision_is_argument) {
            Conversion given = conversion;
            if (given.width_is_argument) given.set_width(count());
            if (given.precision_is_argument) given.set_precision(count());
            whole = write_argument(out, given, reader);
        } else {
            whole = write_argument(out, conversion, reader);
        }
        if (!whole) out.push('?');
    }
}

void PackedPrinter::write(TextBuffer& out, std::uint64_t format_address, Bytes arguments) {
    auto& [address, format] = recent_[static_cast<std::size_t>(format_address * 0x9e3779b97f4a7c15 >> 58)];
    if (format == nullptr || address != format_address) format = format_at(address = format_address);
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
