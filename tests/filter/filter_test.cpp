#include "filter/filter.hpp"

#include "filter/pattern.hpp"
#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

/// Whether the sample record, on CPU 1, is kept.
bool is_kept(const Selection& request, Abi abi = kLittle64) {
    Catalog catalog = sample_catalog(abi);
    catalog.add_format("other", format_text("plain", 7, field_line("int only_here", 8, 4, true), "\"\""));
    const std::vector<Filter> filters = Filter::compile(std::array<const Catalog*, 1>{&catalog}, request);
    const Filter::Rule rule = filters[0].rule(kSampleId);
    const std::string record = sample_record(abi);
    Context context{.payload = as_bytes(record), .order = abi.order, .cpu = 1};
    return rule.keep.passes(context) && !rule.drop.passes(context);
}

void expect_conditions(bool kept, std::initializer_list<std::string> conditions) {
    for (const Abi abi : kAllAbis) {
        for (const std::string& condition : conditions) {
            EXPECT_EQ(is_kept({.filters = {"sample: " + condition}}, abi), kept) << condition << ", " << abi_text(abi);
            EXPECT_EQ(is_kept({.excluded = {"sample: " + condition}}, abi), !kept)
                << condition << ", " << abi_text(abi);
        }
    }
}

TEST(Filters, CompareByValueWithTheFieldsSign) {
    expect_conditions(true,
                      {"n == -8", "n < 0", "n < u", "h == -2", "c >= -3", "u > 0", "u > -1", "big > 0", "big > n",
                       "wide < -4294967296", "big == 0x8000000000000001", "n == 0xfffffff8", "u == -16", "-8 == n"});
    expect_conditions(false, {"n == -1", "n > 0", "n > u", "u < 0", "big < 0", "big <= wide", "b == 456", "a != 10"});
}

TEST(Filters, Compute) {
    expect_conditions(true, {"a", "a - 3 - 2 == 5", "a + 2 * 3 == 16", "a & 2 == 2", "a & 8", "list[3] == 65535",
                             "a == 10 || a == 1 && n == 1", "!(a == 1) && !!a", "CPU == 1", "common_pid == 42"});
    expect_conditions(false, {"a & 1", "!a", "(a == 10 || a == 1) && n == 1", "a / (a - 10) == 0", "list[a] == 0"});
}

TEST(Filters, MatchStrings) {
    expect_conditions(true, {"name == \"bash\"", "name == 'bash'", "name == bash", "name != sh", "path == \"/etc\"",
                             "near == rel", "name ~ \"b*\"", "name ~ \"?a[r-t]h\"", "name =~ \"^BA\"", "name !~ \"z\"",
                             "COMM == \"my task\"", "ip == 'alpha'", "text ~ \"const*\"", "name != path"});
    expect_conditions(false,
                      {"name == \"bas\"", "name ~ \"as\"", "name ~ \"B*\"", "name ~ \"[!b]*\"", "name =~ \"^a\""});
}

TEST(Filters, NameEvents) {
    for (const char* names : {"sample", "test", "test/sample", "test:sample", "plain, sample", "sam.*", "sam*", ".*",
                              "test:sample: a == 10", ".*: only_here == 1 || a == 10"}) {
        EXPECT_TRUE(is_kept({.filters = {names}})) << names;
    }
    for (const char* names : {"plain", "other", ".*: only_here != 1"})
        EXPECT_FALSE(is_kept({.filters = {names}})) << names;
    EXPECT_TRUE(is_kept({.filters = {"sample: a == 1", "sample: n < 0"}}));
    EXPECT_FALSE(is_kept({.filters = {"sample"}, .excluded = {"sample: n < 0"}}));
}

TEST(Patterns, AreBasicPosixExpressions) {
    const std::tuple<std::string, std::string, bool> cases[] = {
        {"a\\|b", "B", true},
        {"a|b", "a", false},
        {"a|b", "a|b", true},
        {"^*a", "*a", true},
        {"a^b$c", "a^b$c", true},
        {"^a$", "ab", false},
        {"\\(ab\\)\\{2\\}", "abab", true},
        {"a\\{,1\\}b", "b", true},
        {"(a)+", "(a)+", true},
        {"^a\\+$", "aaa", true},
        {"[]\\]", "\\", true},
        {"[^]a]", "]a", false},
        {"[[:digit:]-]", "-", true},
        {"a.b", "a\nb", true},
        {"\\<b\\>", "a b", true},
        {"a\\.b", "axb", false},
        {"\xff.", "\xff\xfe", true},
    };
    for (const auto& [pattern, text, matches] : cases) EXPECT_EQ(regex_matcher(pattern)(text), matches) << pattern;
    EXPECT_FALSE(regex_matcher("a\\|b", Anchoring::Whole)("ab"));
}

TEST(Patterns, ThatCouldTakeLongAreRefused) {
    EXPECT_TRUE(refuses([] { regex_matcher("\\(a*\\)*\\1b"); }, "back-reference"));
    EXPECT_TRUE(refuses([] { regex_matcher("\\(\\(a\\{1,100\\}\\)\\{1,100\\}\\)\\{1,100\\}b"); }, "limit"));
    EXPECT_TRUE(refuses([] { regex_matcher(repeated("a\\{1,999\\}", 20)); }, "limit"));
}

TEST(Filters, ExplainWhatIsWrong) {
    const std::pair<std::string, std::string_view> cases[] = {
        {"sampel", "'sample'"},
        {"sample: pathh == 1", "'path'"},
        {"sample: only_here == 1", "there is no field 'only_here'"},
        {"sample: a = 1", "write =="},
        {"sample: a ==", "ends too early"},
        {"sample: (a == 1", "ends too early"},
        {"sample: name == \"bash", "no closing quote"},
        {"sample: name < \"x\"", "strings are compared"},
        {"sample: name", "needs a comparison"},
        {"sample: a == \"x\"", "a number is compared"},
        {"sample: name =~ \"[\"", "not a regular expression"},
        {"sample: name ~ " + repeated("x", 2000), "limit"},
        {"sample: " + repeated("(", 100000), "limit"},
        {"sample: " + repeated("-", 100000) + "a", "limit"},
        {"sample: a" + repeated("+a", 10000), "limit"},
    };
    for (const auto& wrong : cases) {
        EXPECT_TRUE(refuses([&] { is_kept({.filters = {wrong.first}}); }, wrong.second)) << wrong.first.substr(0, 40);
    }
}

TEST(Filters, MayListManyAlternatives) {
    EXPECT_TRUE(is_kept({.filters = {"sample: " + repeated("a == 1 || ", 3000) + "a == 10"}}));
}

}  // namespace
}  // namespace traceevt::testing
