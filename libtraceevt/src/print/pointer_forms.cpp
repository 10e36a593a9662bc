#include "print/pointer_forms.hpp"

#include <fmt/core.h>

#include <chrono>
#include <ctime>
#include <utility>

#include "base/strings.hpp"
#include "print/addresses.hpp"
#include "print/error_names.hpp"

namespace traceevt {
namespace {

bool has(std::string_view letters, char letter) {
    return letters.find(letter) != std::string_view::npos;
}

void write_address(TextBuffer& out, Conversion conversion, std::uint64_t address, const Environment& environment) {
    if (!environment.is_kernel()) {
        const std::size_t start = out.size();
        if (address == 0) {
            out.append("(nil)");
        } else {
            out.prefixed_hex(address);
        }
        return pad(out, start, conversion);
    }
    conversion.type = 'x';
    if (conversion.width < 0) {
        conversion.width = 2 * conversion.size;
        conversion.zero = true;
    }
    write_integer(out, conversion, address, true);
}

bool write_error(TextBuffer& out, std::uint64_t address, std::uint8_t long_size) {
    const std::uint64_t number = 0 - narrowed(address, long_size, true);
    if (number == 0 || number > 4095) return false;
    out.push('-');
    const std::string_view name = error_name(number);
    if (name.empty()) {
        out.decimal(number);
    } else {
        out.append(name);
    }
    return true;
}

bool write_hex_string(TextBuffer& out, const Conversion& conversion, Bytes bytes) {
    constexpr int kMostBytes = 64;
    const auto count = static_cast<std::size_t>(conversion.width < 0 ? 1 : std::min(conversion.width, kMostBytes));
    if (count > bytes.size()) return false;
    const std::string_view form = conversion.form.substr(0, 2);
    out.hex_bytes(bytes.first(count), form == "hC" ? ":" : form == "hD" ? "-" : form == "hN" ? "" : " ");
    return true;
}

bool write_escaped_bytes(TextBuffer& out, const Conversion& conversion, Bytes bytes) {
    const auto count = static_cast<std::size_t>(conversion.width < 0 ? 1 : conversion.width);
    if (count > bytes.size()) return false;
    const std::string_view flags = conversion.form.size() > 1 ? conversion.form : "ap";
    const auto wants = [&](char flag) { return has(flags, flag) || has(flags, 'a'); };
    for (const char c : as_text(bytes.first(count))) {
        const std::size_t space = std::string_view{"\n\r\t\v\f"}.find(c);
        const std::size_t special = std::string_view{"\\\a\x1b\""}.find(c);
        if (is_printable(c) && has(flags, 'p')) {
            out.push(c);
        } else if (wants('s') && space != std::string_view::npos) {
            out.append(std::string{'\\', "nrtvf"[space]});
        } else if (wants('c') && special != std::string_view::npos) {
            out.append(std::string{'\\', "\\ae\""[special]});
        } else if (wants('n') && c == '\0') {
            out.append("\\0");
        } else if (wants('o')) {
            out.append(fmt::format("\\{:03o}", static_cast<unsigned char>(c)));
        } else {
            if (has(flags, 'h')) {
                out.append(fmt::format("\\x{:02x}", static_cast<unsigned char>(c)));
            } else {
                out.push(c);
            }
        }
    }
    return true;
}

bool write_four_characters(TextBuffer& out, std::string_view form, Bytes bytes, ByteOrder order) {
    if (bytes.size() < 4) return false;
    const bool pixels = form.starts_with("4cc");
    const ByteOrder stored = form == "4cl" ? ByteOrder::Little : form == "4cb" ? ByteOrder::Big : order;
    auto code = load<std::uint32_t>(bytes.data(), stored);
    if (form == "4chR") code = boost::endian::endian_reverse(code);
    const std::uint32_t letters = pixels ? boost::endian::endian_reverse(code & INT32_MAX) : code;
    for (int shift = 24; shift >= 0; shift -= 8) {
        const auto c = static_cast<char>(letters >> shift);
        out.push(is_printable(c) ? c : '.');
    }
    if (pixels) out.append(code >> 31 != 0 ? " big-endian" : " little-endian");
    out.append(fmt::format(" ({:#010x})", code));
    return true;
}

/// As `gmtime_r`, whose `time_t` ends in 2038 on a 32-bit host. Nothing if the year does not fit.
std::optional<std::tm> calendar_time(std::int64_t since_epoch) {
    using namespace std::chrono;
    // The calendar repeats every 400 years, and those of std::chrono have only 16 bits.
    constexpr std::int64_t kCycle = std::int64_t{146097} * 24 * 60 * 60;
    const sys_seconds moment{seconds{since_epoch % kCycle}};
    const sys_days midnight = floor<days>(moment);
    const year_month_day date{midnight};
    const hh_mm_ss clock{moment - midnight};
    const std::int64_t since_1900 = since_epoch / kCycle * 400 + static_cast<int>(date.year()) - 1900;
    if (!std::in_range<int>(since_1900)) return std::nullopt;
    return std::tm{.tm_sec = static_cast<int>(clock.seconds().count()),
                   .tm_min = static_cast<int>(clock.minutes().count()),
                   .tm_hour = static_cast<int>(clock.hours().count()),
                   .tm_mday = static_cast<int>(static_cast<unsigned>(date.day())),
                   .tm_mon = static_cast<int>(static_cast<unsigned>(date.month())) - 1,
                   .tm_year = static_cast<int>(since_1900)};
}

bool write_time(TextBuffer& out, std::string_view form, Bytes bytes, Abi abi) {
    const auto number = [&](std::size_t offset) { return load<std::int32_t>(&bytes[offset], abi.order); };
    std::tm time{};
    if (form.starts_with("tR")) {
        if (bytes.size() < 24) return false;
        time = {number(0), number(4), number(8), number(12), number(16), number(20)};
    } else {
        if (bytes.size() < (form.starts_with("tS") ? 8U + abi.long_size : 8U)) return false;
        const std::optional<std::tm> date = calendar_time(load<std::int64_t>(bytes.data(), abi.order));
        if (!date) return false;
        time = *date;
    }
    const std::uint64_t nanoseconds = form.starts_with("tS") ? load(&bytes[8], abi.long_size, abi.order) : 0;
    if (form == "tSp") {
        out.append(fmt::format("{}.{:09}", load<std::int64_t>(bytes.data(), abi.order), nanoseconds));
        return true;
    }
    const std::string_view flags = form.substr(2);
    const bool raw = has(flags, 'r');
    if (!flags.starts_with('t')) {
        out.append(fmt::format("{:04}-{:02}-{:02}", time.tm_year + (raw ? 0LL : 1900LL),
                               time.tm_mon + (raw ? 0LL : 1LL), time.tm_mday));
        if (flags.starts_with('d')) return true;
        out.push(has(flags, 's') ? ' ' : 'T');
    }
    out.append(fmt::format("{:02}:{:02}:{:02}", time.tm_hour, time.tm_min, time.tm_sec));
    if (form.starts_with("tS")) out.append(fmt::format(".{:09}", nanoseconds));
    return true;
}

/// The type's size depends on the kernel's configuration; the field that is pointed to shows it.
bool write_pointed_number(TextBuffer& out, Bytes bytes, Abi abi) {
    const std::size_t size = bytes.size() == 4 || bytes.size() == 8 ? bytes.size() : abi.long_size;
    if (size > bytes.size()) return false;
    out.prefixed_hex(load(bytes.data(), size, abi.order), static_cast<unsigned>(2 * size));
    return true;
}

bool write_range(TextBuffer& out, Bytes bytes, ByteOrder order) {
    if (bytes.size() < 16) return false;
    const auto first = load<std::uint64_t>(bytes.data(), order);
    const auto last = load<std::uint64_t>(&bytes[8], order);
    out.append(
        fmt::format(fmt::runtime(first == last ? "[range {:#018x}]" : "[range {:#018x}-{:#018x}]"), first, last));
    return true;
}

bool write_pointed_to(TextBuffer& out, std::string_view form, Bytes bytes, Abi abi) {
    switch (form[0]) {
        case 'M':
        case 'm': return write_mac_address(out, form, bytes);
        case 'I':
        case 'i': return write_ip_address(out, form, bytes, abi.order);
        case 'U': return write_uuid(out, form, bytes);
        case 'a':
        case 'N': return write_pointed_number(out, bytes, abi);
        case '4': return write_four_characters(out, form, bytes, abi.order);
        case 't': return form.size() > 1 && write_time(out, form, bytes, abi);
        default: return form == "ra" && write_range(out, bytes, abi.order);
    }
}

}  // namespace

bool shows_address(std::string_view form) {
    return form.empty() || !(has("MmIiUhbEaN4tRrdDgCOVAGku", form[0]) || form.starts_with("fw"));
}

std::optional<SymbolForm> symbol_form(std::string_view form) {
    if (form.empty() || form.starts_with("fw")) return std::nullopt;
    if (has("sf", form[0])) return SymbolForm::Name;
    if (has("SF", form[0])) return SymbolForm::Offset;
    return form[0] == 'B' ? std::optional{SymbolForm::Backtrace} : std::nullopt;
}

bool can_be_rendered(std::string_view form) {
    return shows_address(form) || has("MmIiUhbEaN4t", form[0]) || form == "ra";
}

bool write_pointer(TextBuffer& out, const Conversion& conversion, Value value, Environment& environment) {
    const std::string_view form = conversion.form;
    const std::size_t start = out.size();
    const Abi abi = environment.abi();
    if (shows_address(form)) {
        if (value.data != nullptr) return false;
        const std::uint64_t address = narrowed(value.bits, abi.long_size, false);
        if (const auto symbol = symbol_form(form)) {
            environment.write_symbol(out, address, *symbol);
        } else if (!form.starts_with('e') || !write_error(out, address, abi.long_size)) {
            write_address(out, conversion, address, environment);
            return true;
        }
    } else if (!value.is_true()) {
        out.append("(null)");
        return true;
    } else if (form[0] == 'h') {
        return write_hex_string(out, conversion, value.bytes());
    } else if (form[0] == 'E') {
        return write_escaped_bytes(out, conversion, value.bytes());
    } else if (form[0] == 'b') {
        const auto bits = static_cast<std::size_t>(std::max(0, conversion.width));
        return write_bitmap(out, value.bytes(), bits, form.starts_with("bl"), abi);
    } else if (!write_pointed_to(out, form, value.bytes(), abi)) {
        return false;
    }
    cut_and_pad(out, start, conversion);
    return true;
}

bool write_bitmap(TextBuffer& out, Bytes longs, std::size_t bits, bool as_list, Abi abi) {
    const std::size_t long_bits = 8UL * abi.long_size;
    // On a little-endian kernel the last long need not be whole.
    if (round_up(bits, abi.order == ByteOrder::Big ? long_bits : 8) > 8 * longs.size()) return false;
    const auto is_set = [&](std::size_t bit) {
        const std::size_t byte = abi.order == ByteOrder::Big ? bit / 8 ^ (abi.long_size - 1U) : bit / 8;
        return bit < bits && (std::to_integer<unsigned>(longs[byte]) >> bit % 8 & 1U) != 0;
    };
    const std::size_t start = out.size();
    for (std::size_t bit = 0; as_list && bit < bits; ++bit) {
        if (!is_set(bit)) continue;
        if (out.size() != start) out.push(',');
        out.decimal(bit);
        if (!is_set(bit + 1)) continue;
        while (is_set(bit + 1)) ++bit;
        out.push('-');
        out.decimal(bit);
    }
    for (std::size_t end = bits; !as_list && end > 0;) {
        const std::size_t first = (end - 1) / 32 * 32;
        std::uint32_t group = 0;
        for (std::size_t bit = first; bit < end; ++bit) group |= (is_set(bit) ? 1U : 0U) << (bit - first);
        if (out.size() != start) out.push(',');
        out.hex(group, static_cast<unsigned>(end - first + 3) / 4);
        end = first;
    }
    return true;
}

}  // namespace traceevt
