#include <bit>

#include "base/strings.hpp"
#include "print/helpers.hpp"

namespace traceevt {
namespace {

using Values = HelperCall::Values;
using Result = std::optional<std::uint64_t>;

const Node* swap_bytes(const HelperCall& call, std::string_view width) {
    const auto bits = parse_integer<unsigned>(width);
    if (bits != 16U && bits != 32U && bits != 64U) return nullptr;
    return call.number(CType::integer(*bits / 8, false), [spare = 64 - *bits](Values values) {
        return Result{boost::endian::endian_reverse(values[0].bits) >> spare};
    });
}

/// `clz`, `ctzl`, `popcountll` and so on.
const Node* count_bits(const HelperCall& call, std::string_view name) {
    const std::size_t size = name.ends_with("ll") ? 8 : name.ends_with('l') ? call.builder.abi().long_size : 4;
    const std::string_view operation = name.substr(0, name.find_last_not_of('l') + 1);
    if (operation != "clz" && operation != "ctz" && operation != "ffs" && operation != "popcount") return nullptr;
    return call.number(kInt, [size, operation = std::string{operation}](Values values) -> Result {
        const std::uint64_t value = narrowed(values[0].bits, size, false);
        if (operation == "popcount") return std::popcount(value);
        if (operation == "ffs") return value == 0 ? 0 : std::countr_zero(value) + 1;
        if (value == 0) return std::nullopt;
        return operation == "ctz" ? std::countr_zero(value) : std::countl_zero(value << (64 - 8 * size));
    });
}

}  // namespace

const Node* call_builtin(const HelperCall& call) {
    if (call.is("__builtin_expect", 2)) return call[0];
    if (call.is("__builtin_constant_p", 1)) return call.builder.constant(call[0]->is_constant() ? 1 : 0);
    if (call.is("__builtin_choose_expr", 3)) {
        return call[0]->is_constant() ? call[call[0]->value != 0 ? 1 : 2]
                                      : call.builder.conditional(call[0], call[1], call[2]);
    }
    if (call.name.starts_with("__compiletime_assert")) return call.builder.nothing();
    if (call.arguments.size() != 1) return nullptr;
    std::string_view name = call.name;
    if (take_prefix(name, "__builtin_bswap") || take_prefix(name, "__fswab") || take_prefix(name, "__swab")) {
        return swap_bytes(call, name);
    }
    if (name == "strlen" || name == "__builtin_strlen") {
        return call.number(call.builder.unsigned_long(), [](Values values) {
            return values[0].data == nullptr ? Result{} : until_nul(as_text(values[0].bytes())).size();
        });
    }
    return take_prefix(name, "__builtin_") ? count_bits(call, name) : nullptr;
}

}  // namespace traceevt
