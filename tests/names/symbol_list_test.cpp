#include <fmt/core.h>
#include <gtest/gtest.h>
#include <zstd.h>

#include <random>

#include "input/compression.hpp"
#include "input/dat/symbol_follower.hpp"
#include "names/symbol_table.hpp"

namespace traceevt::testing {
namespace {

using Listed = std::vector<std::tuple<std::uint64_t, std::string, std::string>>;

/// Modules whose symbols are in no order, many of them at one address. `listed` gets them as a table must have them.
std::string shuffled_kallsyms(std::size_t count, Listed& listed) {
    std::mt19937_64 random{6};
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint64_t address = (random() % 3 << 47) + 0xffff0000c0000000 + random() % count * 4112;
        const std::string module = i / 100 % 7 == 0 ? "" : fmt::format("module{}", i / 100 % 7);
        listed.emplace_back(address, fmt::format("name{}", i), module);
        text += i % 50 == 0 ? fmt::format("{:016X}", address) : fmt::format("{:016x}", address);
        text += module.empty() ? fmt::format(" T name{}\n", i) : fmt::format(" t name{}\t[{}]\n", i, module);
    }
    std::ranges::stable_sort(listed, {}, [](const auto& symbol) { return std::get<0>(symbol); });
    return text;
}

std::string zstd_frame(std::string_view bytes) {
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
    return packed;
}

Listed listed_in(const SymbolTable& table) {
    Listed listed;
    for (std::size_t i = 0; i < table.size(); ++i)
        listed.emplace_back(table[i].address, table[i].name, table[i].module);
    return listed;
}

TEST(Symbols, AreSortedWithAliasesInTheirOrder) {
    Listed expected;
    const std::string text = shuffled_kallsyms(3000, expected);
    EXPECT_TRUE(listed_in(SymbolTable{text}) == expected);
}

TEST(ThreadedSymbols, AreReadWhileTheyAreUnpacked) {
    Listed expected;
    const std::string section = "size" + shuffled_kallsyms(40'000, expected);
    const std::string packed = zstd_frame(section);

    dat::SymbolFollower follower;
    std::string unpacked;
    int steps = 0;
    ASSERT_TRUE(Decompressor{}.unpack(Compression::Zstd, packed, section.size(), unpacked,
                                      [&](std::string_view so_far, std::size_t size) {
                                          ++steps;
                                          follower(so_far, size);
                                      }));
    EXPECT_GT(steps, 4);
    EXPECT_TRUE(listed_in(SymbolTable{unpacked, 4, follower.take_list()}) == expected);

    dat::SymbolFollower of_two;
    const std::string two_frames = zstd_frame(section.substr(0, 700'001)) + zstd_frame(section.substr(700'001));
    ASSERT_TRUE(Decompressor{}.unpack(Compression::Zstd, two_frames, section.size(), unpacked, std::ref(of_two)));
    EXPECT_TRUE(listed_in(SymbolTable{unpacked, 4, of_two.take_list()}) == expected);

    const std::pair<std::string, std::size_t> wrong[] = {{packed.substr(0, packed.size() / 2), section.size()},
                                                         {packed, section.size() - 1},
                                                         {packed, section.size() + 1}};
    for (const auto& [bytes, size] : wrong) {
        dat::SymbolFollower other;
        EXPECT_FALSE(Decompressor{}.unpack(Compression::Zstd, bytes, size, unpacked, std::ref(other))) << size;
    }
}

}  // namespace
}  // namespace traceevt::testing
