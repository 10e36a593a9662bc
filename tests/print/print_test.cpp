#include "base/limits.hpp"
#include "catalog/parts.hpp"
#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

using namespace std::string_view_literals;

TEST(Conversions, HaveFlagsWidthsAndSizes) {
    expect_texts({
        {R"("% d|%+d|%+d", $a, $a, $n)", " 10|+10|-8"},
        {R"("%5d|%-5d|%05d|%.3d", $n, $n, $n, $n)", "   -8|-8   |-0008|-008"},
        {R"("%u %x %X %#x %o %#o", $n, $b, $b, $b, $a, $a)", "4294967288 c8 C8 0xc8 12 012"},
        {R"("%hhd %hu %d %Lu", $b, $n, $u, $big)", "-56 65528 -16 9223372036854775809"},
        {R"("%*d|%*d|%.*s", 4, $a, -4, $a, 2, $name)", "  10|10  |ba"},
        {R"("%6s|%-6s|%.3s|%c|%3c|100%%", $name, $name, $name, 65, 66)", "  bash|bash  |bas|A|  B|100%"},
        {R"("%s %s", $text, (char *)0)", "constant (null)"},
    });
    expect_texts({{R"("%#x|%.0d|%06.3d", 0, 0, $a)", "0x0|0|000010"}});
}

TEST(Conversions, AgreeWithSnprintfInTraceCmdsStyle) {
    for (const char* flags : {"", "-", "+", " ", "#", "0", "-#", "+0", "#0"}) {
        for (const char* size : {"", "1", "7", "12", ".0", ".5", "9.4"}) {
            for (const char type : {'d', 'u', 'x', 'X', 'o'}) {
                const std::string format = fmt::format("%{0}{1}{2}|%{0}{1}{2}|%{0}{1}{2}", flags, size, type);
                std::array<char, 64> expected{};
                std::snprintf(expected.data(), expected.size(), format.c_str(), 10, -8, 0);
                EXPECT_EQ(printed(with_rec('"' + format + "\", $a, $n, $a & 1"), kLittle64, Style::Format),
                          expected.data())
                    << format;
            }
        }
    }
}

TEST(Conversions, WidthsAreLimited) {
    for (const char* print : {R"("%99999999999d", $a)", R"("%.99999999d", $a)", R"("%*s", -2147483647 - 1, $name)"}) {
        EXPECT_EQ(printed(with_rec(print)).size(), std::size_t{limits::kPrintWidth}) << print;
    }
}

TEST(PrintFormats, MayBeLong) {
    EXPECT_EQ(printed('"' + repeated("field=%d ", 1000) + '"' + repeated(", REC->a", 1000)),
              repeated("field=10 ", 1000));
}

TEST(PrintFormats, ShowWhatAShortRecordHolds) {
    const Catalog catalog = sample_catalog(kLittle64, with_rec(R"("%d %d %s", $a, $n, __get_str(path))"));
    const std::string record = sample_record(kLittle64);
    Printer printer{catalog};
    EXPECT_EQ(printer.text(as_bytes(record).first(14)), "10 ? ?");
    EXPECT_EQ(printer.text(as_bytes(record).first(105)), "10 -8 ?");
    EXPECT_EQ(printer.text(as_bytes(record)), "10 -8 /etc");
}

TEST(Helpers, NameValuesAndFlags) {
    expect_texts({
        {R"("%s", __print_symbolic($n, {-8, "X"}))", "X"},
        {R"("%s", __print_symbolic($a, {1, "A"}, {10, "B"}, {10, "C"}))", "B"},
        {R"("%s", __print_symbolic($a, {1, "A"}, {-1, ((void *)0)}, {10, "B"}))", "0xa"},
        {R"("%s", __print_symbolic($a, {MYSTERY, "A"}))", "?(0xa)"},
        {R"("%s", __print_symbolic_u64($big, {0x8000000000000001, "A"}))", "A"},
        {R"("%s", __print_flags($b, "|", {8, "A"}, {1, "B"}, {1 << 6, "C"}))", "A|C|0x80"},
        {R"("%s", __print_flags($a, ",", {10, "BOTH"}, {2, "ONE"}))", "BOTH"},
        {R"("%s", __print_flags($a, "|", {2, "A"}, {MYSTERY, "B"}))", "A|?(0x8)"},
        {R"("[%s]", __print_flags($a & 1, "|", {2, "A"}))", "[]"},
        {R"("%s", __print_flags_u64($big, "|", {1ULL << 63, "TOP"}, {1, "LOW"}))", "TOP|LOW"},
        {R"("%-4s|", $a ? __print_symbolic($a, {10, "B"}) : "none")", "B   |"},
    });
}

TEST(Helpers, ShowArraysAndStrings) {
    expect_texts({
        {R"("%s %s", __get_str(path), __get_rel_str(near))", "/etc rel"},
        {R"("%d %d", __get_dynamic_array_len(blob), __get_rel_dynamic_array_len(near))", "3 4"},
        {R"("%d", ((u8 *)__get_dynamic_array(blob))[2])", "255"},
        {R"("%s %s", __print_hex($raw, 3), __print_hex_str(__get_dynamic_array(blob), 3))", "01 02 03 0102ff"},
        {R"("%s|%s", __print_hex($raw, 17), __print_hex($raw, $n))",
         "?([01 02 03 04 05 06 07 08 09 0a 0b 0c 0d 0e 0f 10])|"},
        {R"("%s", __print_array($list, 4, sizeof(u16)))", "{0x1,0x2,0x3,0xffff}"},
        {R"("%s", __print_dynamic_array(blob, 1))", "{0x1,0x2,0xff}"},
        {R"("%s.", __print_hex_dump("> ", 2, 16, 1, $name, 2, 1))",
         "\n> 00000000: 62 61                                            ba\n."},
        {R"("%s %s %d", str_yes_no($a), str_on_off(0), fls($a))", "yes off 4"},
        {R"("%s", scsi_trace_parse_cdb(p, "\x28\0\0\0\1\0\0\0\x08\0", 10))", "lba=256 txlen=8 protect=0"},
    });
    expect_texts({{R"("%s", __get_bitmask(longs))", "00000000,0000008f"}}, std::array{kLittle32, kBig32});
    expect_texts({{R"("%s", __get_cpumask(longs))", "00000000,00000000,00000000,0000008f"}},
                 std::array{kLittle64, kBig64});
    expect_texts({{R"("%s", __get_cpumask(longs))", "0-3,7"}}, kAllAbis, Style::TraceCmd);
}

std::string printed_with_blob(std::string_view print, std::string_view blob, Abi abi = kLittle64) {
    return std::string{Printer{sample_catalog(abi, print)}.text(as_bytes(sample_record(abi, blob)))};
}

TEST(Helpers, ShowAStack) {
    std::string frames;
    for (const unsigned word : {2U, 0xc0001010U, 0xc0001100U, 0U}) put(frames, frames.size(), word, 4, ByteOrder::Big);
    EXPECT_EQ(printed_with_blob(R"("%s", __get_stacktrace(blob))", frames, kBig32),
              "STACK:\n=> alpha+0x10/0x100\n=> beta+0x0/0xf00");
}

TEST(PointerForms, ShowAddressesAndSymbols) {
    expect_texts({
        {R"("%ps %pf %pS %pF", $ip, $ip, $ip, $ip)", "alpha alpha alpha+0x10/0x100 alpha+0x10/0x100"},
        {R"("%pB", $ip + 0xf0)", "alpha+0x100/0x100"},
        {R"("%pS %ps", (void *)0xd0000004, (void *)0x1234)", "in_module+0x4/0x40 [mod] 0x1234"},
        {R"("%pS", _stext + 0x1000 + $a)", "alpha+0xa/0x100"},
        {R"("%pe", (void *)(long)$n)", "-ENOEXEC"},
        {R"("%pa %pad", &$big, &$big)", "0x8000000000000001 0x8000000000000001"},
        {R"("%pd %pI4 %pM", $ip, $ip, (void *)0)", "?(0xc0001010) ?(0xc0001010) (null)"},
    });
    expect_texts({{R"("%p %px", $ip, 0)", "00000000c0001010 0000000000000000"}}, std::array{kLittle64});
    expect_texts({{R"("%p %pK", $ip, 0)", "c0001010 00000000"}}, std::array{kBig32});
    expect_texts({{R"("%p %p", $ip, 0)", "0xc0001010 (nil)"}}, kAllAbis, Style::TraceCmd);
}

TEST(PointerForms, ShowWhatIsPointedTo) {
    constexpr auto kCounting = "\1\2\3\4\5\6\7\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\x10"sv;
    constexpr auto kSocket6 = "\x0a\0\0\x50\0\0\0\0\xfe\x80\0\0\0\0\0\0\0\0\0\0\0\0\0\1\2\0\0\0"sv;
    constexpr auto kBillion = "\0\xca\x9a\x3b\0\0\0\0\5\0\0\0\0\0\0\0"sv;
    const std::array<std::string_view, 3> cases[] = {
        {"%pM", kCounting, "01:02:03:04:05:06"},
        {"%pMR", kCounting, "06:05:04:03:02:01"},
        {"%pMF", kCounting, "01-02-03-04-05-06"},
        {"%pm", kCounting, "010203040506"},
        {"%pM", "short", "?([73 68 6f 72 74])"},
        {"%pI4", kCounting, "1.2.3.4"},
        {"%pi4", kCounting, "001.002.003.004"},
        {"%pI4h", kCounting, "4.3.2.1"},
        {"%-9pI4", kCounting, "1.2.3.4  "},
        {"%pI6", kCounting, "0102:0304:0506:0708:090a:0b0c:0d0e:0f10"},
        {"%pi6", kCounting, "0102030405060708090a0b0c0d0e0f10"},
        {"%pI6c", "\0\1\0\0\0\2\0\0\0\0\0\3\0\0\0\0"sv, "1:0:2::3:0:0"},
        {"%pI6c", "\0\0\0\0\0\0\0\0\0\0\xff\xff\1\2\3\4"sv, "::ffff:1.2.3.4"},
        {"%pISpc", "\2\0\0\x50\x7f\0\0\1"sv, "127.0.0.1:80"},
        {"%pISpc", kSocket6, "[fe80::1]:80"},
        {"%pIScs", kSocket6, "[fe80::1]%2"},
        {"%pU", kCounting, "01020304-0506-0708-090a-0b0c0d0e0f10"},
        {"%pUL", kCounting, "04030201-0605-0807-090A-0B0C0D0E0F10"},
        {"%3ph", kCounting, "01 02 03"},
        {"%3phC", kCounting, "01:02:03"},
        {"%3phD", kCounting, "01-02-03"},
        {"%3phN", kCounting, "010203"},
        {"%12pb", kCounting, "201"},
        {"%24pbl", kCounting, "0,9,16-17"},
        {"%3pE", "a\n\1", "a\\n\\001"},
        {"%p4cc", "NV12", "NV12 little-endian (0x3231564e)"},
        {"%pNF", kBillion.substr(0, 8), "0x000000003b9aca00"},
        {"%pra", kBillion, "[range 0x000000003b9aca00-0x0000000000000005]"},
        {"%ptT", kBillion, "2001-09-09T01:46:40"},
        {"%ptT", "\0\0\0\0\1\0\0\0"sv, "2106-02-07T06:28:16"},
        {"%ptT", "\0\0\0\0\0\1\0\0"sv, "36812-02-20T00:36:16"},
        {"%ptT", "\xff\xff\xff\xff\xff\xff\xff\xff"sv, "1969-12-31T23:59:59"},
        {"%ptTd", kBillion, "2001-09-09"},
        {"%ptSp", kBillion, "1000000000.000000005"},
    };
    for (const auto& [form, blob, text] : cases) {
        EXPECT_EQ(printed_with_blob(fmt::format(R"("{}", __get_dynamic_array(blob))", form), blob), text) << form;
    }
}

/// Arguments as the kernel packs them for trace_printk.
struct Packed {
    Packed& number(std::int64_t value, std::size_t size) {
        put(bytes, static_cast<std::size_t>(round_up(bytes.size(), std::min<std::size_t>(size, 4))),
            static_cast<std::uint64_t>(value), size, abi.order);
        return *this;
    }
    Packed& string(std::string_view text) {
        bytes.append(text).push_back('\0');
        return *this;
    }
    std::string shown(std::string_view format, std::string_view release = "6.1") {
        Catalog catalog = catalog_with_names(abi);
        parts_of(catalog).uname = fmt::format("Linux host {} any", release);
        bytes.resize(static_cast<std::size_t>(round_up(bytes.size(), 4)));
        return packed_text(catalog, format, bytes);
    }

    Abi abi;
    std::string bytes = {};
};

TEST(Bprint, UnpacksEveryPacking) {
    for (const Abi abi : kAllAbis) {
        SCOPED_TRACE(abi_text(abi));
        const unsigned word = abi.long_size;
        EXPECT_EQ(Packed{abi}.shown("100%%\\n"), "alpha: 100%");
        EXPECT_EQ(Packed{abi}.number(-1, 4).number(-2, 8).number(-3, word).shown("%d %lld %ld"), "alpha: -1 -2 -3");
        EXPECT_EQ(Packed{abi}.number('x', 1).string("ab").string("").number(7, 8).shown("%c %s%s %llu"),
                  "alpha: x ab 7");
        EXPECT_EQ(Packed{abi}.number(4, 4).number(7, 4).number(2, 4).string("abc").shown("%*d %.*s"), "alpha:    7 ab");
        EXPECT_EQ(Packed{abi}.number(0xc0001100, word).shown("%ps"), "alpha: beta");
        // Where the release misleads, the record's length tells.
        for (const char* release : {"6.1", "6.14"}) {
            EXPECT_EQ(Packed{abi}.number(-1, 1).number(-2, 2).shown("%hhd %hd", release), "alpha: -1 -2");
            EXPECT_EQ(Packed{abi}.number(-1, 4).number(-2, 4).shown("%hhd %hd", release), "alpha: -1 -2");
        }
        EXPECT_EQ(Packed{abi}.number(-2, 2).shown("%hd", "6.13"), "alpha: -2");
        EXPECT_EQ(Packed{abi}.number(-2, 4).shown("%hd", "6.14"), "alpha: -2");
        EXPECT_EQ(Packed{abi}.string("10.0.0.1").number(5, 4).shown("%pI4 %d", "4.16"), "alpha: 10.0.0.1 5");
        EXPECT_EQ(Packed{abi}.number(0x1000, word).number(5, 4).shown("%pI4 %d", "4.15"), "alpha: ?(0x1000) 5");
        EXPECT_EQ(Packed{abi}.number(1, 4).shown("%d %d %s"), "alpha: 1 ? ?");
    }
}

}  // namespace
}  // namespace traceevt::testing
