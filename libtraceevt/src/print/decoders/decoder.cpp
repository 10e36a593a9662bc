// Turns a decoder's cases into an expression of the print format language, when a format that calls it is compiled.
#include "print/decoders/decoder.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "print/helpers.hpp"

namespace traceevt {
namespace {

std::array<Decoders, 6> all_decoders() {
    return {ata_decoders(), dwc3_decoders(), memory_decoders(), nvme_decoders(), usb_decoders(), xhci_decoders()};
}

std::string_view helper_name(const DecoderCase& first) {
    return first.helper.substr(0, first.helper.find('('));
}

/// Respells `a[15:8]` and `a[3]` as calls.
std::string with_bit_calls(std::string_view source) {
    std::string out;
    while (source.contains('[')) {
        const std::string_view before = take_until(source, '[');
        std::string_view low = take_until(source, ']');
        const std::string_view high = take_until(low, ':');
        out += fmt::format("{}__bits({}, {}, {})", before.substr(0, before.size() - 1), before.back(), high,
                           low.empty() ? high : low);
    }
    return out.append(source);
}

/// The conversion and the argument for what stands in braces.
std::pair<std::string, std::string> placeholder(std::string_view inner) {
    const std::string value = with_bit_calls(take_until(inner, ';'));
    if (take_prefix(inner, "@")) return {"%s", fmt::format("__name_in({}, {})", c_literal(inner), value)};
    if (take_prefix(inner, "/")) {
        const std::string_view set = take_until(inner, '/');
        return {"%s", fmt::format("({}) ? {} : {}", value, c_literal(set), c_literal(inner))};
    }
    if (inner == "s") return {"%s", value};
    const std::string_view form = inner.empty() ? "u" : inner;
    return {fmt::format("%{}ll{}", form.substr(0, form.size() - 1), form.back()), fmt::format("(u64)({})", value)};
}

/// `{{` and `}}` stand for the braces themselves.
std::string text_source(std::string_view text) {
    std::string format;
    std::string arguments;
    while (!text.empty()) {
        if (text.starts_with("{{") || text.starts_with("}}")) {
            text.remove_prefix(1);
        } else if (take_prefix(text, "{")) {
            const auto [conversion, argument] = placeholder(take_until(text, '}'));
            format += conversion;
            arguments += ", " + argument;
            continue;
        }
        format += text[0];
        text.remove_prefix(1);
    }
    return fmt::format("__sprintf({}{})", c_literal(format), arguments);
}

const Node* call_cases(const HelperCall& call, std::span<const DecoderCase> cases) {
    std::string_view list = cases[0].helper;
    take_until(list, '(');
    const std::vector<std::string_view> parameters = split(take_until(list, ')'), ',');
    if (call.arguments.size() < parameters.size()) return nullptr;
    Parser::Variables given;
    for (std::size_t i = 0; i < parameters.size(); ++i)
        given[parameters[i]] = call[call.arguments.size() - parameters.size() + i];
    std::string source;
    for (const DecoderCase& one : cases) {
        if (one.condition.empty()) {
            source += text_source(one.text);
            break;
        }
        source += fmt::format("({}) ? {} : ", with_bit_calls(one.condition), text_source(one.text));
    }
    return make_parser(call.environment, call.type, call.builder)
        .parse(tokenize(source, call.builder.abi()), std::move(given));
}

/// Of a number, or of bytes in little-endian order, as the standards count them.
const Node* bits_call(const HelperCall& call) {
    if (!call[1]->is_constant() || !call[2]->is_constant() || call[1]->value - call[2]->value > 63) return nullptr;
    const std::uint64_t high = call[1]->value;
    const std::uint64_t low = call[2]->value;
    const std::uint64_t mask = UINT64_MAX >> (63 - (high - low));
    Builder& builder = call.builder;
    if (call[0]->type.is_integer()) {
        const Node* shifted = builder.binary(Op::ShiftRight, builder.convert(call[0], kUInt64), call[2]);
        return builder.binary(Op::And, shifted, builder.constant(mask, kUInt64));
    }
    return call.number(kUInt64, [=](HelperCall::Values values) -> std::optional<std::uint64_t> {
        const Bytes bytes = values[0].bytes();
        if (high < low || high / 8 >= bytes.size() || high / 8 - low / 8 > 7) return std::nullopt;
        std::uint64_t word = 0;
        for (std::uint64_t i = high / 8 + 1; i-- > low / 8;)
            word = word << 8 | std::to_integer<unsigned>(bytes[static_cast<std::size_t>(i)]);
        return word >> low % 8 & mask;
    });
}

const Node* name_call(const HelperCall& call, const NameTable& table) {
    std::map<std::uint64_t, std::string_view> names;
    std::uint64_t value = 0;
    for (std::string_view rest = table.names; !rest.empty(); ++value) {
        std::string_view name = take_until(rest, '|');
        if (name.contains('=')) value = parse_c_integer(take_until(name, '=')).value_or(0);
        names[value] = name;
    }
    return call.builder.text_call({call[1]}, [names = std::move(names), otherwise = table.otherwise, subject = call[1]](
                                                 Context& context, TextBuffer& out) {
        const auto found = names.find(evaluate(*subject, context).bits);
        out.append(found == names.end() ? otherwise : found->second);
    });
}

/// ` 1in 2out` for the bits 3 and 4 of an xHCI context's flags.
const Node* endpoints_call(const HelperCall& call) {
    return call.text([](HelperCall::Values values, TextBuffer& out) {
        for (unsigned bit = 0; bit < 32; ++bit) {
            if ((values[0].bits >> bit & 1U) != 0)
                out.append(fmt::format(" {}{}", bit / 2, bit % 2 != 0 ? "in" : "out"));
        }
        return true;
    });
}

}  // namespace

bool calls_decoder(std::string_view print_format) {
    return std::ranges::any_of(all_decoders(), [&](const Decoders& decoders) {
        return std::ranges::any_of(decoders.cases, [&](const DecoderCase& one) {
            return !one.helper.empty() && print_format.contains(one.helper.substr(0, one.helper.find('(') + 1));
        });
    });
}

const Node* call_decoder(const HelperCall& call) {
    if (call.is("__bits", 3)) return bits_call(call);
    if (call.is("__endpoints", 1)) return endpoints_call(call);
    for (const Decoders& decoders : all_decoders()) {
        const auto first = std::ranges::find(decoders.cases, call.name, helper_name);
        if (first != decoders.cases.end()) return call_cases(call, {first, decoders.cases.end()});
        if (!call.is("__name_in", 2)) continue;
        const auto table = std::ranges::find(decoders.tables, call[0]->text, &NameTable::name);
        if (table != decoders.tables.end()) return name_call(call, *table);
    }
    return nullptr;
}

}  // namespace traceevt
