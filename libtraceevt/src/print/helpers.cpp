#include "print/helpers.hpp"

#include <array>

namespace traceevt {
namespace {

std::vector<Argument> public_arguments(const Nodes& nodes, Context& context) {
    std::vector<Argument> arguments;
    for (const Node* node : nodes) {
        const Value value = evaluate(*node, context);
        arguments.push_back(value.data == nullptr ? Argument{.number = value.bits} : Argument{.bytes = value.bytes()});
    }
    return arguments;
}

const Node* call_users_helper(const HelperCall& call) {
    const auto found = call.environment.helpers.find(call.name);
    if (found == call.environment.helpers.end()) return nullptr;
    Nodes nodes = call.arguments;
    std::erase_if(nodes, [](const Node* node) { return node->type.kind == CType::Kind::Void; });
    // It may keep state of its own, so its results are neither folded nor remembered.
    Node node{.children = nodes, .reads_more = true};
    if (const auto* helper = std::get_if<NumberHelper>(&found->second)) {
        node.op = Op::Call;
        node.type = kUInt64;
        node.call = [helper, nodes](Context& context) {
            const std::vector<Argument> arguments = public_arguments(nodes, context);
            const auto result = context.failed ? std::nullopt : (*helper)(arguments);
            return result ? Value{*result} : context.fail();
        };
    } else {
        node.op = Op::TextCall;
        node.type = call.builder.string_type();
        node.text_call = [text = &std::get<TextHelper>(found->second), nodes](Context& context, TextBuffer& out) {
            const std::vector<Argument> arguments = public_arguments(nodes, context);
            const auto result = context.failed ? std::nullopt : (*text)(arguments);
            context.failed = !result;
            if (result) out.append(*result);
        };
    }
    return call.builder.add(std::move(node));
}

std::array<Value, HelperCall::kMostValues> values_of(const Nodes& nodes, Context& context) {
    std::array<Value, HelperCall::kMostValues> values{};
    for (std::size_t i = 0; i < nodes.size(); ++i) values.at(i) = evaluate(*nodes[i], context);
    return values;
}

}  // namespace

const Node* call_helper(const HelperCall& call) {
    for (const auto group : {call_users_helper, call_trace_macro, call_name_table, call_builtin, call_tracer_helper,
                             call_kernel_function, call_decoder}) {
        if (const Node* node = group(call)) return node;
    }
    return nullptr;
}

Parser make_parser(Environment& environment, const EventType& type, Builder& builder) {
    return {environment.catalog(), type, builder, [&](std::string_view name, const Nodes& arguments) {
                return call_helper({name, arguments, builder, environment, type});
            }};
}

const Node* HelperCall::text(std::function<bool(Values, TextBuffer&)> write) const {
    return builder.text_call(arguments,
                             [nodes = arguments, write = std::move(write)](Context& context, TextBuffer& out) {
                                 const auto values = values_of(nodes, context);
                                 context.failed = context.failed || !write(values, out);
                             });
}

const Node* HelperCall::number(const CType& result, std::function<std::optional<std::uint64_t>(Values)> compute) const {
    return builder.call(result, arguments, [nodes = arguments, result, compute = std::move(compute)](Context& context) {
        const auto values = values_of(nodes, context);
        const auto value = context.failed ? std::nullopt : compute(values);
        return value ? Value{narrowed(*value, result.size, result.is_signed)} : context.fail();
    });
}

}  // namespace traceevt
