// An event type with a field of every kind, a record of it, and the tables that give its values names.
#pragma once

#include <fmt/core.h>

#include <traceevt/printer.hpp>

#include "base/bytes.hpp"

namespace traceevt::testing {

inline constexpr Abi kLittle64{ByteOrder::Little, 8};
inline constexpr Abi kBig64{ByteOrder::Big, 8};
inline constexpr Abi kLittle32{ByteOrder::Little, 4};
inline constexpr Abi kBig32{ByteOrder::Big, 4};
inline constexpr std::array kAllAbis{kLittle64, kBig64, kLittle32, kBig32};

/// Overwrites, or appends, an integer of any size.
inline void put(std::string& bytes, std::size_t offset, std::uint64_t value, std::size_t size, ByteOrder order) {
    bytes.resize(std::max(bytes.size(), offset + size));
    for (std::size_t i = 0; i < size; ++i) {
        bytes[offset + (order == ByteOrder::Little ? i : size - 1 - i)] = static_cast<char>(value >> 8 * i);
    }
}

inline std::string field_line(std::string_view declaration, unsigned offset, unsigned size, bool is_signed = false) {
    return fmt::format("\tfield:{};\toffset:{};\tsize:{};\tsigned:{:d};\n", declaration, offset, size, is_signed);
}

inline std::string format_text(std::string_view name, unsigned id, std::string_view fields, std::string_view print) {
    return fmt::format("name: {}\nID: {}\nformat:\n{}{}{}{}\n{}\nprint fmt: {}\n", name, id,
                       field_line("unsigned short common_type", 0, 2), field_line("unsigned char common_flags", 2, 1),
                       field_line("unsigned char common_preempt_count", 3, 1), field_line("int common_pid", 4, 4, true),
                       fields, print);
}

inline std::string common_fields(Abi abi, unsigned id, std::int32_t pid = 42) {
    std::string bytes;
    put(bytes, 0, id, 2, abi.order);
    put(bytes, 4, static_cast<std::uint32_t>(pid), 4, abi.order);
    return bytes;
}

inline constexpr unsigned kSampleId = 100;

inline std::string sample_format(Abi abi, std::string_view print) {
    const std::string fields =
        field_line("int a", 8, 4, true) + field_line("int n", 12, 4, true) + field_line("unsigned int u", 16, 4) +
        field_line("short h", 20, 2, true) + field_line("u8 b", 22, 1) + field_line("s8 c", 23, 1, true) +
        field_line("u64 big", 24, 8) + field_line("s64 wide", 32, 8, true) +
        field_line("unsigned long ip", 40, abi.long_size) + field_line("const char * text", 48, abi.long_size) +
        field_line("char name[8]", 56, 8) + field_line("u8 raw[16]", 64, 16) + field_line("u16 list[4]", 80, 8) +
        field_line("__data_loc char[] path", 88, 4) + field_line("__rel_loc char[] near", 92, 4) +
        field_line("__data_loc unsigned long[] longs", 96, 4) + field_line("__data_loc u8[] blob", 100, 4);
    return format_text("sample", kSampleId, fields, print);
}

/// a = 10, n = -8, u = 0xfffffff0, h = -2, b = 200, c = -3, big = 2^63 + 1, wide = -5000000000, ip = alpha + 0x10,
/// text = "constant", name = "bash", raw = 1 to 16, list = {1, 2, 3, 65535}, path = "/etc", near = "rel",
/// longs = {0x8f, 0}, and blob as it is given.
inline std::string sample_record(Abi abi, std::string_view blob = "\x01\x02\xff") {
    std::string bytes = common_fields(abi, kSampleId);
    const auto set = [&](std::size_t offset, auto value, std::size_t size) {
        put(bytes, offset, static_cast<std::uint64_t>(value), size, abi.order);
    };
    set(8, 10, 4), set(12, -8, 4), set(16, 0xfffffff0, 4), set(20, -2, 2), set(22, 200, 1), set(23, -3, 1);
    set(24, (1ULL << 63) + 1, 8), set(32, -5'000'000'000, 8);
    set(40, 0xc0001010, abi.long_size), set(48, 0xc0008000, abi.long_size);
    bytes.resize(104);
    bytes.replace(56, 4, "bash");
    for (std::size_t i = 0; i < 16; ++i) set(64 + i, i + 1, 1);
    set(80, 1, 2), set(82, 2, 2), set(84, 3, 2), set(86, 65535, 2);
    const auto attach = [&](std::size_t field, std::string_view value, std::size_t counted_from) {
        set(field, value.size() << 16 | (bytes.size() - counted_from), 4);
        bytes += value;
    };
    attach(88, std::string{"/etc"} + '\0', 0);
    attach(92, std::string{"rel"} + '\0', 96);
    std::string longs(2U * abi.long_size, '\0');
    put(longs, 0, 0x8f, abi.long_size, abi.order);
    attach(96, longs, 0);
    attach(100, blob, 0);
    return bytes;
}

/// Symbols, a task name and a string, but no formats.
inline Catalog catalog_with_names(Abi abi) {
    Catalog catalog{abi};
    catalog.set_symbols(
        "c0000000 T _stext\nc0001000 T alpha\nc0001100 t beta\nc0002000 T _etext\n"
        "d0000000 t in_module\t[mod]\nd0000040 t last_in_module\t[mod]\n");
    catalog.set_task_names("42 my task\n");
    catalog.set_strings("0xc0008000 : \"constant\"\n");
    return catalog;
}

inline Catalog sample_catalog(Abi abi, std::string_view print = R"("a=%d", REC->a)") {
    Catalog catalog = catalog_with_names(abi);
    catalog.add_format("test", sample_format(abi, print));
    return catalog;
}

/// What trace_printk leaves for this format and these packed arguments, called from alpha.
inline std::string packed_text(Catalog& catalog, std::string_view format, std::string_view arguments,
                               Style style = Style::Kernel) {
    const Abi abi = catalog.abi();
    const unsigned word = abi.long_size;
    catalog.set_strings(fmt::format("0xc0009000 : \"{}\"\n", format));
    catalog.add_format(
        "ftrace", format_text("bprint", 6,
                              field_line("unsigned long ip", 8, word) + field_line("const char * fmt", 8 + word, word) +
                                  field_line("u32 buf[]", 8 + 2 * word, 0),
                              R"("%ps: %s", (void *)REC->ip, REC->fmt)"));
    std::string record = common_fields(abi, 6);
    put(record, 8, 0xc0001010, word, abi.order);
    put(record, 8 + word, 0xc0009000, word, abi.order);
    record += arguments;
    const std::vector<char> exact{record.begin(), record.end()};  // With no spare byte, so that ASan sees any overrun.
    return std::string{Printer{catalog, style}.text(std::as_bytes(std::span{exact}))};
}

/// The `function` event with argument registers, for a call of alpha from beta.
inline std::string function_text(Catalog& catalog, std::initializer_list<std::uint64_t> registers) {
    const Abi abi = catalog.abi();
    const unsigned word = abi.long_size;
    catalog.add_format("ftrace", format_text("function", 1,
                                             field_line("unsigned long ip", 8, word) +
                                                 field_line("unsigned long parent_ip", 8 + word, word) +
                                                 field_line("unsigned long args[]", 8 + 2 * word, 0),
                                             R"(" %ps <-- %ps", (void *)REC->ip, (void *)REC->parent_ip)"));
    std::string record = common_fields(abi, 1);
    put(record, 8, 0xc0001000, word, abi.order);
    put(record, 8 + word, 0xc0001110, word, abi.order);
    for (const std::uint64_t value : registers) put(record, record.size(), value, word, abi.order);
    return std::string{Printer{catalog}.text(as_bytes(record))};
}

}  // namespace traceevt::testing
