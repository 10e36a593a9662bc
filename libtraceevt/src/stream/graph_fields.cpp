#include "stream/graph_fields.hpp"

#include "schema/common_fields.hpp"

namespace traceevt {
namespace {

std::optional<Slice> graph_number(const EventType* type, std::string_view name) {
    const Field* field = type == nullptr ? nullptr : type->find_field(name);
    // The oldest kernels name the members of a struct.
    for (const std::string_view prefix : {"graph_ent.", "ret."}) {
        if (type != nullptr && field == nullptr) field = type->find_field(std::string{prefix}.append(name));
    }
    return field != nullptr && field->is_number() ? std::optional{Slice::of(*field)} : std::nullopt;
}

GraphFields::Kind graph_kind(const EventType* type, std::string_view extra) {
    const std::optional<Slice> function = graph_number(type, "func");
    const std::optional<Slice> depth = graph_number(type, "depth");
    if (!function || !depth) return {};
    const Field* arguments = type->find_field("args");
    return {type->id(),
            std::max<std::uint32_t>(type->minimum_size(), common::kSize),
            *function,
            *depth,
            graph_number(type, extra),
            arguments == nullptr ? std::nullopt : std::optional{arguments->offset},
            type->find_field("arguments")};
}

}  // namespace

GraphFields::GraphFields(const Catalog& catalog) : order_(catalog.abi().order) {
    const EventType* exit = catalog.find("ftrace", "funcgraph_exit");
    std::optional<Slice> call_time = graph_number(exit, "calltime");
    std::optional<Slice> return_time = graph_number(exit, "rettime");
    // Text has only the difference, so the call's time reads as 0.
    if (const std::optional<Slice> duration = graph_number(exit, "duration")) {
        call_time = return_time = duration;
        call_time->mask = 0;
    }
    if (!call_time || !return_time) return;
    call_time_ = *call_time;
    return_time_ = *return_time;
    entry_ = graph_kind(catalog.find("ftrace", "funcgraph_entry"), "retaddr");
    entry_with_caller_ = graph_kind(catalog.find("ftrace", "fgraph_retaddr_entry"), "retaddr");
    exit_ = graph_kind(exit, "retval");
    for (const Kind* kind : {&entry_, &entry_with_caller_, &exit_}) {
        if (kind->type != UINT32_MAX) types_.push_back(catalog.find(static_cast<std::uint16_t>(kind->type)));
    }
}

}  // namespace traceevt
