// Seeded random expressions, held against the C compiler. It only has to check assertions, so it needs no 32-bit
// libraries to speak for a 32-bit kernel.
#include <cstdio>
#include <random>

#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

/// One expression in two spellings: over the record's fields, and over constants of the same types and values.
struct Spelled {
    std::string fields;
    std::string constants;
};

class RandomExpressions {
public:
    /// Nothing that C leaves undefined is made: sums and products are unsigned or small, and divisors are above 0.
    Spelled any(int depth) {
        if (depth == 0) return random_() % 3 == 0 ? constant() : field();
        const auto inner = [&] { return any(static_cast<int>(random_() % static_cast<unsigned>(depth))); };
        switch (random_() % 9) {
            case 0: return joined("({}){}", {type(), inner()});
            case 1: return joined("({}{})", {pick({"~", "!", "+", "-(short)", "-(unsigned long)"}), inner()});
            case 2: return joined("({} ? {} : {})", {inner(), inner(), inner()});
            case 3: return joined("({} {} (({})({} & 63 | 1)))", {inner(), pick({"/", "%"}), type(), inner()});
            case 4: return joined("({} >> ({} & 31))", {inner(), inner()});
            case 5:
                return joined("(({}){} {} ({} & 31))",
                              {pick({"unsigned", "unsigned long long"}), inner(), pick({"<<", "*"}), inner()});
            case 6:
                return joined("((signed char){} {} (short){} {} (unsigned char){})",
                              {inner(), pick({"+", "-", "*"}), inner(), pick({"+", "-", "*", "&", "<"}), inner()});
            case 7: return joined("((unsigned long long){} {} {})", {inner(), pick({"+", "-", "*"}), inner()});
            default: return joined("({} {} {} {} {})", {inner(), safe_operator(), inner(), safe_operator(), inner()});
        }
    }

    /// Casts, masks and shifts of one field, which the Printer turns into a Slice.
    Spelled slice(int depth) {
        if (depth == 0) return field();
        switch (random_() % 3) {
            case 0: return joined("({}){}", {type(), slice(depth - 1)});
            case 1: return joined("({} & {})", {slice(depth - 1), constant()});
            default: return joined("({} >> {})", {slice(depth - 1), pick({"0", "1", "4", "7", "8", "15", "20", "31"})});
        }
    }

private:
    static Spelled joined(std::string_view shape, std::initializer_list<Spelled> parts) {
        Spelled whole;
        for (const Spelled& part : parts) {
            const std::string before{shape.substr(0, shape.find("{}"))};
            shape.remove_prefix(before.size() + 2);
            whole.fields += before + part.fields;
            whole.constants += before + part.constants;
        }
        return {whole.fields.append(shape), whole.constants.append(shape)};
    }

    Spelled pick(std::initializer_list<const char*> choices) {
        const char* choice = choices.begin()[random_() % choices.size()];
        return {choice, choice};
    }
    Spelled safe_operator() { return pick({"&", "|", "^", "==", "!=", "<", "<=", ">", ">=", "&&", "||"}); }
    Spelled type() {
        return pick({"signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long",
                     "unsigned long", "long long", "unsigned long long", "_Bool"});
    }
    Spelled constant() {
        return pick({"0",
                     "1",
                     "7",
                     "0x80",
                     "255",
                     "0xff00",
                     "0x7fff",
                     "(-1)",
                     "(-256)",
                     "3U",
                     "5L",
                     "(-2L)",
                     "9UL",
                     "0x7fffffff",
                     "0x80000000",
                     "0xffffffff",
                     "2147483648",
                     "0xffffffffff",
                     "0x8000000000000000",
                     "(-3LL)"});
    }
    Spelled field() {
        static const Spelled kFields[] = {{"REC->a", "10"},
                                          {"REC->n", "(-8)"},
                                          {"REC->u", "0xfffffff0U"},
                                          {"REC->h", "(short)-2"},
                                          {"REC->b", "(unsigned char)200"},
                                          {"REC->c", "(signed char)-3"},
                                          {"REC->big", "0x8000000000000001ULL"},
                                          {"REC->wide", "(-5000000000LL)"},
                                          {"REC->ip", "0xc0001010UL"},
                                          {"REC->list[3]", "(unsigned short)65535"}};
        return kFields[random_() % std::size(kFields)];
    }

    std::mt19937 random_{3};
};

void expect_compiler_agrees(std::uint8_t long_size, const std::string& flags) {
    RandomExpressions random;
    std::string assertions;
    for (int i = 0; i < 1500; ++i) {
        const Spelled expression = i % 2 == 0 ? random.any(1 + i / 2 % 4) : random.slice(1 + i / 2 % 5);
        const auto text = [&](std::string_view spelling, ByteOrder order) {
            return printed(
                fmt::format(R"("%lluULL && sizeof(X) == %d", (unsigned long long){0}, sizeof({0}))", spelling),
                {order, long_size});
        };
        const std::string result = text(expression.fields, ByteOrder::Little);
        EXPECT_EQ(text(expression.fields, ByteOrder::Big), result) << expression.fields;
        EXPECT_EQ(text(expression.constants, ByteOrder::Little), result) << expression.constants;
        assertions += fmt::format("#undef X\n#define X {}\n_Static_assert((unsigned long long)X == {}, \"{}\");\n",
                                  expression.constants, result, expression.fields);
    }
    // NOLINTNEXTLINE(cert-env33-c): the compiler is the reference.
    const std::string command = fmt::format("{} -x c -w -Wno-parentheses -fsyntax-only {} -", COMPILER, flags);
    // NOLINTNEXTLINE(bugprone-command-processor)
    std::FILE* compiler = popen(command.c_str(), "w");
    ASSERT_NE(compiler, nullptr);
    std::fputs(assertions.c_str(), compiler);
    EXPECT_EQ(pclose(compiler), 0) << "the compiler's messages name the expressions";
}

TEST(RandomExpression, AgreesWithTheCompilerAtItsOwnSizes) {
    expect_compiler_agrees(sizeof(long), "");
}

#ifdef __x86_64__
TEST(RandomExpression, AgreesWithTheCompilerAt32Bits) {
    expect_compiler_agrees(4, "-m32");
}
#endif

}  // namespace
}  // namespace traceevt::testing
