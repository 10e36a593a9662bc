#include "base/limits.hpp"
#include "expr/slice.hpp"
#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

TEST(Expressions, FollowPrecedenceAndSigns) {
    expect_texts({
        {R"("%d", $a - 3 - 2)", "5"},
        {R"("%d", $a / 2 * 5)", "25"},
        {R"("%d", $a ^ 3)", "9"},
        {R"("%d %d %d", $n / 2, $n % 3, $n >> 1)", "-4 -2 -4"},
        {R"("%s", $n < 0 ? "neg" : "pos")", "neg"},
        {R"("%d", $a & 2 == 2)", "0"},
        {R"("%d", 1 + $a << 1 | 1)", "23"},
        {R"("%d %d", $n < $u, $n < $b)", "0 1"},
        {R"("%d %d", $a > 20 ? 1 : $a > 5 ? 2 : 3, $a ?: 4)", "2 10"},
        {R"("%d", (u8)~$a)", "245"},
        {R"("%d %d %d", (s8)$b, (bool)$b, (unsigned short)$h)", "-56 1 65534"},
        {R"("%llu %lld", 1ULL << 63, $wide * 2)", "9223372036854775808 -10000000000"},
        {R"("%d %d %d %d", 010, 0x1f, 'a', '\n')", "8 31 97 10"},
        {R"("%d %d", (REC)->a, ((REC->a)))", "10 10"},
        {R"("%d %d %c", $list[3], $list[$a - 9], *$name)", "65535 2 b"},
        {R"("%s %d", $name + 1, *($list + 2))", "ash 3"},
        {R"("%d %d %d", sizeof($list), sizeof $h, sizeof(long long))", "8 2 8"},
        {R"("%lld", (-9223372036854775807LL - 1) / ($a - 11))", "-9223372036854775808"},
        {R"("a" "b%d" "\t\"\x41\101", $a)", "ab10\t\"AA"},
    });
}

/// The tree gives the same text, so nothing else would show that these had left the quick path.
TEST(Slices, TakeEveryCastOfAField) {
    for (const std::uint32_t from : {1U, 2U, 4U, 8U}) {
        for (const std::uint32_t to : {1U, 2U, 4U, 8U}) {
            for (const int signs : {0, 1, 2, 3}) {
                const Node field{.op = Op::Load, .type = CType::integer(from, (signs & 1) != 0), .value = 8};
                const Node cast{.op = Op::Convert, .type = CType::integer(to, (signs & 2) != 0), .children = {&field}};
                const std::optional<Slice> slice = Slice::of(cast, ByteOrder::Little);
                ASSERT_TRUE(slice) << from << " to " << to << ", signs " << signs;
                const std::string bytes(16, '\x85');
                EXPECT_EQ(slice->read(as_bytes(bytes).data(), ByteOrder::Little),
                          narrowed(narrowed(0x8585858585858585, from, field.type.is_signed), to, cast.type.is_signed));
            }
        }
    }
}

TEST(Expressions, UseTheKernelsSizes) {
    constexpr std::string_view kPrint = R"("%d %d %lx %d", sizeof(long), sizeof(void *), (unsigned long)$n, -1L < $u)";
    expect_texts({{kPrint, "8 8 fffffffffffffff8 1"}}, std::array{kLittle64, kBig64});
    expect_texts({{kPrint, "4 4 fffffff8 0"}}, std::array{kLittle32, kBig32});
}

TEST(Expressions, HaveBuiltins) {
    expect_texts({
        {R"("%d", __builtin_bswap16($a))", "2560"},
        {R"("%x %llx", __builtin_bswap32($a), __fswab64($a))", "a000000 a00000000000000"},
        {R"("%d %d", __builtin_constant_p($a) ? 1 : 2, __builtin_constant_p(3 + 4))", "2 1"},
        {R"("%d %d", __builtin_expect($a, 0), __builtin_choose_expr(0, 1, $a))", "10 10"},
        {R"("%d %d %d %d", __builtin_clz($a), __builtin_ctzll($a), __builtin_popcount($n), __builtin_ffs($n))",
         "28 1 29 4"},
        {R"("%d %d", strlen($name), __builtin_clz($a - 10))", "4 ?(10)"},
    });
}

TEST(Expressions, MayHoldStatements) {
    expect_texts({
        {R"("%d", ({ int x = $a; x += 2; x * 2; }))", "24"},
        {R"("%d", ({ u8 x = $n; x; }))", "248"},
        {R"("%d", ({ typeof($n) x = $n; typeof(x) y = 3; x < y ? x : y; }))", "-8"},
        {R"("%d", ({ int x = 1; { int x = 2; } if ($a > 5) x += 10; else x = 0; x; }))", "11"},
        {R"("%d", ({ int x = 0; switch ($a) { case 1: x = 1; case 10: x += 2; case 11: x += 3; break; default: x = 9; } x; }))",
         "5"},
        {R"("%s", ({ char *s; switch ($n) { case 1: s = "one"; break; default: s = "other"; } s; }))", "other"},
        {R"("%s", ({ static const char *names[] = {"a", "b", "c"}; names[$a & 3]; }))", "c"},
        {R"("%d", ({ do { } while (0); $a; }))", "10"},
        {R"("%s", ({ const char *s = trace_seq_buffer_ptr(p); trace_seq_printf(p, "<%d>", $a); trace_seq_putc(p, 0); s; }))",
         "<10>"},
    });
}

TEST(Expressions, AnUnknownValueSpoilsOnlyItsArgument) {
    for (const char* unknown : {"jiffies", "vmemmap_base + $a", "mystery($a)", "$missing", "$a / 0", "1 % ($a - 10)",
                                "1 << $b", "$list[4]", "$list[$n]", "*(int *)$ip", "sizeof(struct mystery)",
                                "({ int x; x; })", "({ while (1) { } 1; })", "$a +", "jiffies ? 1 : 2"}) {
        const std::string print = with_rec(fmt::format(R"("%d %d %d", $a, {}, $n)", unknown));
        const std::string text = printed(print);
        EXPECT_TRUE(text == "10 ? -8" || (text.starts_with("10 ?(") && text.ends_with(") -8")))
            << unknown << ": " << text;
    }
    expect_texts({
        {R"("%d %d", $a)", "10 ?"},
        {R"C("%d %d", $a, ($n)))C", "10 -8"},
        {R"("%pGp", &$a)", "?(0xa)"},
        {R"("%lu", jiffies - $a * $n)", "?(10,-8)"},
        {R"("%s", decode($a >> 1, $list, __get_str(path)))", R"(?(0xa,[0x1 0x2 0x3 0xffff],"/etc"))"},
        {R"("%d %d %d", $a || jiffies, jiffies && $a == 0, $a ? 1 : jiffies)", "1 0 1"},
        {R"("%u", jiffies_to_msecs($a))", "?(10)"},
        {R"("%s", (char *)$ip)", "?(0xc0001010)"},
    });
}

TEST(Expressions, AFormatThatIsNotUnderstoodNeverCostsTheEvent) {
    for (const char* print : {R"("a=%d, REC->a)", "", "REC->a", "\"\\"}) {
        EXPECT_NE(printed(print).find("a=10"), std::string::npos) << print << ": " << printed(print);
    }
}

TEST(Expressions, HaveLimitsAndNoCrashPastThem) {
    const auto value = [](const std::string& expression) { return printed(with_rec("\"%d\", " + expression)); };
    const auto nested = [](std::string_view open, std::string_view close, std::size_t depth) {
        return repeated(open, depth) + "$a" + repeated(close, depth);
    };
    EXPECT_EQ(value(nested("(", ")", 50)), "10");
    EXPECT_EQ(value(nested("", "+ $a", 499)), "5000");
    const std::pair<std::string_view, std::string_view> shapes[] = {{"(", ")"},    {"- ", ""},        {"(int)", ""},
                                                                    {"({", ";})"}, {"$a ? 1 : ", ""}, {"", "+ $a"},
                                                                    {"fls(", ")"}, {"$raw[", "]"}};
    for (const auto& [open, close] : shapes) {
        const std::string text = value(nested(open, close, 4 * limits::kExpressionDepth));
        EXPECT_TRUE(text.starts_with("?(") || text == "10") << open << close << ": " << text;
    }
}

TEST(Expressions, TheLimitOfSizeCountsAllArguments) {
    const Catalog catalog = sample_catalog(
        kLittle64, '"' + repeated("%s", 10000) + '"' + repeated(", scsi_trace_parse_cdb(p, REC->raw, 6)", 10000));
    const std::vector<std::string> gaps = Printer{catalog}.gaps(*catalog.find(kSampleId));
    EXPECT_EQ(gaps, std::vector<std::string>{"the print format is past the limit of its size"});
}

}  // namespace
}  // namespace traceevt::testing
