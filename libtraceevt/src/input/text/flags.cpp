#include "input/text/flags.hpp"

#include "input/text/scanner.hpp"

namespace traceevt::text {
namespace {

using FlagTable = std::array<std::uint8_t, 256>;

constexpr FlagTable flag_table(std::string_view letters, std::initializer_list<unsigned> bits) {
    FlagTable table{};
    for (std::size_t i = 0; i < letters.size(); ++i)
        table[static_cast<unsigned char>(letters[i])] = static_cast<std::uint8_t>(bits.begin()[i]);
    return table;
}

constexpr unsigned kNeed = common::kNeedResched;
constexpr unsigned kPreempt = common::kPreemptResched;
constexpr unsigned kLazy = common::kLazyResched;
constexpr FlagTable kInterruptStates =
    flag_table("dbD", {common::kIrqsOff, common::kBottomHalvesOff, common::kIrqsOff | common::kBottomHalvesOff});
constexpr FlagTable kKernelNeeds = flag_table(
    "npNlbLB", {kNeed, kPreempt, kNeed | kPreempt, kLazy, kLazy | kNeed, kLazy | kPreempt, kLazy | kNeed | kPreempt});
constexpr FlagTable kTraceCmdNeeds = flag_table("NL", {kNeed, kLazy});
constexpr FlagTable kContexts =
    flag_table("shHzZ", {common::kSoftIrq, common::kHardIrq, common::kHardIrq | common::kSoftIrq, common::kNmi,
                         common::kNmi | common::kHardIrq});
constexpr FlagTable kDepths = flag_table("123456789abcdef", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});

}  // namespace

bool has_real_time_columns(std::string_view letters) {
    return letters.size() >= 6 && std::string_view{".L"}.contains(letters.substr(2, 1)) &&
           std::string_view{".shHzZ"}.contains(letters.substr(3, 1));
}

CommonFlags read_flags(std::string_view letters, bool is_from_trace_cmd) {
    if (Scanner in{letters}; in.take("-0x")) {
        std::uint64_t bits = 0;
        in.hex(bits);
        return CommonFlags{.flags = static_cast<std::uint8_t>(bits), .known = KnownFlags::Bits};
    }
    if (letters.size() < 4 || letters[0] == '?') return {};
    const auto at = [&](const FlagTable& table, std::size_t column) -> unsigned {
        return column < letters.size() ? table[static_cast<unsigned char>(letters[column])] : 0;
    };
    const std::size_t extra = !is_from_trace_cmd && has_real_time_columns(letters) ? 1 : 0;
    const unsigned flags = at(kInterruptStates, 0) | at(is_from_trace_cmd ? kTraceCmdNeeds : kKernelNeeds, 1) |
                           (extra != 0 && letters[2] == 'L' ? kPreempt : 0) | at(kContexts, 2 + extra);
    return CommonFlags{static_cast<std::uint8_t>(flags),
                       static_cast<std::uint8_t>(at(kDepths, 3 + extra) | at(kDepths, 4 + 2 * extra) << 4),
                       static_cast<std::uint8_t>(extra * at(kDepths, 5)), KnownFlags::All};
}

}  // namespace traceevt::text
