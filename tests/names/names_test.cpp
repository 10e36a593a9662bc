#include "support/btf_builder.hpp"
#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

std::string symbol_text(const Catalog& catalog, std::uint64_t address) {
    const std::optional<Symbol> symbol = catalog.symbol(address);
    return symbol ? fmt::format("{}/{:x}[{}]", symbol->name, symbol->size.value_or(0), symbol->module) : "none";
}

TEST(Symbols, AreNeverMadeUp) {
    const Catalog catalog = catalog_with_names(kLittle64);
    const std::pair<std::uint64_t, std::string_view> cases[] = {{0, "none"},
                                                                {0xc0001000, "alpha/100[]"},
                                                                {0xc00010ff, "alpha/100[]"},
                                                                {0xc0001100, "beta/f00[]"},
                                                                {0xc0002000, "none"},
                                                                {0xd0000010, "in_module/40[mod]"},
                                                                {0xd0000050, "last_in_module/0[mod]"},
                                                                {0xd0100000, "none"},
                                                                {UINT64_MAX, "none"}};
    for (const auto& [address, text] : cases) EXPECT_EQ(symbol_text(catalog, address), text) << std::hex << address;
}

TEST(Symbols, ComeFromUntidyText) {
    Catalog catalog;
    catalog.set_symbols(
        "ffffffff81000200 T last\r\nffffffff81000100 T first\nffffffff81000100 t alias\nffffffff81000110 t $x\n"
        "ffffffff81000120 A absolute\nnonsense\n\n0000000000000000 T hidden");
    EXPECT_EQ(symbol_text(catalog, 0xffffffff81000130), "first/100[]");
    EXPECT_EQ(symbol_text(catalog, 0xffffffff81000200), "last/0[]");
    EXPECT_EQ(symbol_text(catalog, 8), "none");
}

TEST(TaskNames, MayHoldSpacesAndNewlines) {
    Catalog catalog;
    catalog.set_task_names("9 Web Content\n3 two\nlines\n5 \n7 end");
    const std::pair<int, std::string_view> cases[] = {{0, "<idle>"}, {9, "Web Content"}, {3, "two\nlines"},
                                                      {5, ""},       {7, "end"},         {8, "none"}};
    for (const auto& [pid, name] : cases) EXPECT_EQ(catalog.task_name(pid).value_or("none"), name);
}

TEST(PrintkStrings, AreUnescaped) {
    Catalog catalog;
    catalog.set_strings("0x10 : \"a: \\\"%d\\\"\\t\\n\"\nnonsense\n0x20 : \"\"\n0x30 : \"no end");
    EXPECT_EQ(catalog.string_at(0x10).value(), "a: \"%d\"\t\n");
    EXPECT_EQ(catalog.string_at(0x20).value(), "");
    EXPECT_EQ(catalog.string_at(0x30).value(), "no end");
    EXPECT_FALSE(catalog.string_at(0x11));
}

BtfBuilder kernel_btf(ByteOrder order) {
    using enum Btf::Kind;
    BtfBuilder btf{order};
    const auto integer = btf.add(Int, "int", 4, 0, {1U << 24 | 32});
    const auto byte = btf.add(Int, "unsigned char", 1, 0, {8});
    const auto color = btf.add(Enum, "color", 4, 3,
                               {btf.name("IS_RED"), 10, btf.name("IS_DARK"), 0U - 8, btf.name("IS_TWICE"), 1}, true);
    btf.add(Enum, "other", 4, 2, {btf.name("NONE"), 0, btf.name("IS_TWICE"), 2});
    btf.add(Enum64, "large", 8, 1, {btf.name("HUGE_ONE"), 1, 2});
    const auto bytes = btf.add(Array, "", 0, 0, {byte, integer, 3});
    const auto pair =
        btf.add(Struct, "pair", 8, 3,
                {btf.name("first"), byte, 0, btf.name("rest"), bytes, 8, btf.name("bits"), byte, 4U << 24 | 32}, true);
    btf.add(Typedef, "pair_t", pair);
    const auto circle = btf.add(Typedef, "circle_t", 10);
    btf.add(Const, "", circle);
    const auto pointer = btf.add(Pointer, "", pair);
    btf.add(Function, "alpha",
            btf.add(Prototype, "", 0, 3, {btf.name("p"), pointer, btf.name("n"), integer, btf.name("c"), color}));
    return btf;
}

TEST(BtfTypes, GiveMeaningToPrintFormats) {
    const PrintCase cases[] = {
        {R"("%d %d %llx", IS_RED, IS_DARK, HUGE_ONE)", "10 -8 200000001"},
        {R"("%s", __print_symbolic($n, {IS_RED, "red"}, {IS_DARK, "dark"}))", "dark"},
        // A plain word may be another module's, so it counts only in the file that holds the event.
        {R"("%d %d %d", IS_TWICE, NONE, IN_MODULE)", "? ? 77"},
        {R"("%d %d %d", sizeof(struct pair), sizeof(pair_t), sizeof(circle_t))", "8 8 ?"},
        {R"("%d %d", ((struct pair *)$raw)->first, ((pair_t *)$raw)->rest[1])", "1 3"},
        {R"("%d %d", ((struct pair *)$raw)[1].first, ((struct pair *)$raw)[2].first)",
         "9 ?([01 02 03 04 05 06 07 08 09 0a 0b 0c 0d 0e 0f 10])"},
        {R"("%d %d", ((struct pair *)$raw)->missing, ((struct pair *)$ip)->first)",
         "?([01 02 03 04 05 06 07 08 09 0a 0b 0c 0d 0e 0f 10]) ?(3221229584)"},
    };
    for (const Abi abi : kAllAbis) {
        const BtfBuilder kernel = kernel_btf(abi.order);
        BtfBuilder in_module = kernel.module();
        in_module.add(Btf::Kind::Enum, "late", 4, 1, {in_module.name("IN_MODULE"), 77});
        for (const auto& [print, text] : cases) {
            Catalog catalog = sample_catalog(abi, with_rec(print));
            catalog.add_btf(kernel.bytes());
            catalog.add_btf(in_module.bytes());
            EXPECT_EQ(Printer{catalog}.text(as_bytes(sample_record(abi))), text) << print << ", " << abi_text(abi);
        }
    }
}

TEST(BtfTypes, NameAFunctionsArguments) {
    for (const Abi abi : kAllAbis) {
        Catalog catalog = catalog_with_names(abi);
        EXPECT_EQ(function_text(catalog, {1, 2}), "alpha(0x1, 0x2) <-beta");
        catalog.add_btf(kernel_btf(abi.order).bytes());
        EXPECT_EQ(function_text(catalog, {0x1000, UINT64_MAX, 10, 4}), "alpha(p=0x1000, n=-1, c=10 [IS_RED]) <-beta");
        EXPECT_EQ(function_text(catalog, {0x1000}), "alpha(p=0x1000, ...) <-beta");
    }
}

TEST(BtfTypes, AreRefusedIfDamaged) {
    const BtfBuilder kernel = kernel_btf(ByteOrder::Little);
    const std::string bytes = kernel.bytes();
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_TRUE(refuses([&] { Catalog{}.add_btf(bytes.substr(0, size)); }, "BTF")) << size;
    }
    // Sizes whose sum wraps in 32 bits.
    EXPECT_TRUE(refuses([&] { Catalog{}.add_btf(std::string{bytes}.replace(12, 4, 4, '\xff')); }, "cut short"));
    EXPECT_TRUE(refuses([&] { Catalog{}.add_btf("\177ELF" + bytes); }, "ELF"));
    EXPECT_TRUE(refuses([&] { Catalog{}.add_btf(kernel.module().bytes()); }, "vmlinux"));
}

}  // namespace
}  // namespace traceevt::testing
