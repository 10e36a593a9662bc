#include "support/btf_builder.hpp"
#include "tep_fixture.hpp"

namespace {

TEST_F(Tep, ThePrintFormatIsATree) {
    const tep_event* event =
        parse(R"("%s\t%s %d %s", __print_flags(REC->site, "|", { 1 << 4, "A" }, { 0x1000, "B" }), )"
              R"(__print_symbolic(REC->error, { 5, "five" }), REC->error ? 1 : 2, __get_str(msg))");
    EXPECT_STREQ(event->print_fmt.format, R"(%s\t%s %d %s)");

    const tep_print_arg* flags = event->print_fmt.args;
    ASSERT_EQ(flags->type, TEP_PRINT_FLAGS);
    ASSERT_EQ(flags->flags.field->type, TEP_PRINT_FIELD);
    EXPECT_STREQ(flags->flags.field->field.name, "site");
    EXPECT_NE(flags->flags.field->field.field->flags & TEP_FIELD_IS_FLAG, 0U);
    EXPECT_STREQ(flags->flags.delim, "|");
    EXPECT_STREQ(flags->flags.flags->value, "16");
    EXPECT_STREQ(flags->flags.flags->next->str, "B");
    EXPECT_EQ(flags->flags.flags->next->next, nullptr);

    const tep_print_arg* names = flags->next;
    ASSERT_EQ(names->type, TEP_PRINT_SYMBOL);
    EXPECT_STREQ(names->symbol.symbols->str, "five");
    EXPECT_NE(event->format.fields->next->flags & TEP_FIELD_IS_SYMBOLIC, 0U);

    const tep_print_arg* choice = names->next;
    ASSERT_EQ(choice->type, TEP_PRINT_OP);
    EXPECT_STREQ(choice->op.op, "?");
    EXPECT_STREQ(choice->op.right->op.op, ":");
    EXPECT_STREQ(choice->op.right->op.right->atom.atom, "2");

    ASSERT_EQ(choice->next->type, TEP_PRINT_STRING);
    EXPECT_STREQ(choice->next->string.string, "msg");
    EXPECT_EQ(choice->next->next, nullptr);
}

TEST_F(Tep, BtfGivesEnumsAndArguments) {
    using Kind = traceevt::Btf::Kind;
    traceevt::testing::BtfBuilder btf{tep_is_bigendian() != 0 ? traceevt::ByteOrder::Big : traceevt::ByteOrder::Little};
    const std::uint32_t number = btf.add(Kind::Int, "int", 4, 0, {1U << 24 | 32});
    btf.add(Kind::Enum, "site", 4, 1, {btf.name("SITE_A"), 0x1010});
    btf.add(Kind::Function, "close", btf.add(Kind::Prototype, "", number, 1, {btf.name("fd"), number}));
    std::string bytes = btf.bytes();
    ASSERT_EQ(tep_load_btf(tep, bytes.data(), bytes.size()), 0);

    parse(R"("%s", __print_symbolic(REC->site, { SITE_A, "a" }))");
    EXPECT_EQ(info(), "a");
    EXPECT_EQ(tep_btf_list_args(tep, &seq, "close"), 1);
    EXPECT_EQ(taken(), "int fd");
    EXPECT_EQ(tep_btf_list_args(tep, &seq, "open"), -1);
    std::array<std::int64_t, 2> registers{-3, 7};
    EXPECT_EQ(tep_btf_print_args(tep, &seq, registers.data(), 2, 8, "close"), 0);
    EXPECT_EQ(taken(), "fd=-3");
}

}  // namespace
