#include "print/stand_ins.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "schema/common_fields.hpp"

namespace traceevt {
namespace {

/// What every style needs, because the event's own format is misleading or missing.
std::optional<std::string> common_stand_in(const Environment& environment, const EventType& type) {
    if (&type == parts_of(environment.catalog()).blk_type) return R"("%s", __blk())";
    if (type.system() != "ftrace" || type.name() != "bprint" || !has_fields(type, "ip fmt buf")) return std::nullopt;
    return R"("%s: %s", __frame(REC->ip), __bprint(__slot(REC->fmt), REC->buf))";
}

/// Old kernels do not escape the quotes inside a format's string, so it ends only where the arguments begin.
std::optional<std::string> with_quotes_escaped(std::string_view format) {
    const std::size_t end = std::min(format.find("\", REC->"), format.find("\", __get_"));
    if (!format.starts_with('"') || end == 0 || end == std::string_view::npos) return std::nullopt;
    std::string mended = "\"";
    for (const char c : format.substr(1, end - 1))
        mended += c == '"' && !mended.ends_with('\\') ? "\\\"" : std::string{c};
    return mended.append(format.substr(end));
}

PrintFormat format_of(Environment& environment, const EventType& type, Style style, const PluginOptions& options) {
    if (const Field* body = body_of(type)) {
        const std::string as_it_stood = fmt::format(R"("%s", __get_str({}))", body->name);
        return {environment, type, style == Style::Fields ? type.print_format() : as_it_stood};
    }
    std::optional<std::string> text = style == Style::Fields ? std::nullopt : common_stand_in(environment, type);
    if (!text && style == Style::Kernel) text = kernel_stand_in(environment, type);
    if (!text && style == Style::TraceCmd) text = plugin_stand_in(environment, type, options);
    PrintFormat format{environment, type, text ? *text : type.print_format()};
    const std::optional<std::string> mended =
        format.is_usable() ? std::nullopt : with_quotes_escaped(type.print_format());
    if (!mended) return format;
    return {environment, type, *mended};
}

}  // namespace

bool has_fields(const EventType& type, std::string_view names) {
    return std::ranges::all_of(split(names, ' '),
                               [&](std::string_view name) { return type.find_field(name) != nullptr; });
}

bool is_message(const EventType& type) {
    return type.system() == "ftrace" && (type.name() == "print" || type.name() == "bprint" || type.name() == "bputs");
}

bool kernel_shows_name(const EventType& type) {
    if (const Field* body = body_of(type); body != nullptr && type.system() != "ftrace")
        return body->name == common::kBody;
    return type.system() != "ftrace" && type.system() != "syscalls";
}

std::string arguments_source(const EventType& type) {
    if (!has_fields(type, "args")) return R"("")";
    return fmt::format(R"C(__if_longer({} + sizeof(long), __sprintf("(%s)", __arguments(REC->ip, REC->args))))C",
                       type.field("args").offset);
}

std::string frames_source(const EventType& type, bool with_offsets) {
    const bool user = type.name() == "user_stack";
    return fmt::format("__frames(__from_offset({}), {}, {:d}, {:d})", type.field("caller").offset,
                       has_fields(type, "size") ? "REC->size"
                       : user                   ? "8"
                                                : "-1",
                       user, with_offsets);
}

std::string last_repeat_source(const Environment& environment) {
    constexpr std::string_view kTime = "(__record_time() - ((u64)REC->top_delta_ts << 32 | REC->bottom_delta_ts))";
    if (environment.unit() == TimeUnit::Ticks) return fmt::format(R"(__sprintf("%12llu", {}))", kTime);
    return fmt::format(R"(__sprintf("%5llu.%06llu", ({0} + 500) / 1000000000, ({0} + 500) / 1000 % 1000000))", kTime);
}

std::vector<std::string> unknowns_of(Environment& environment, const EventType& type, Style style) {
    std::vector<std::string> unknowns = format_of(environment, type, style, {}).unknowns();
    if (!type.fault().empty()) unknowns.insert(unknowns.begin(), type.fault());
    return unknowns;
}

Program compile_for_fields(Environment& environment, const EventType& type) {
    if (body_of(type) == nullptr) return compile_event(environment, type, Style::Kernel);
    return {environment, PrintFormat{environment, type, type.print_format()}};
}

Program compile_event(Environment& environment, const EventType& type, Style style, const PluginOptions& options) {
    if (style == Style::Fields && body_of(type) != nullptr) {
        if (is_stack(type)) return compile_event(environment, type, Style::Format);
        return {environment, PrintFormat{environment, type, "\" \" " + std::string{type.print_format()}}};
    }
    PrintFormat format = format_of(environment, type, style, options);
    if (style != Style::Fields && format.is_usable()) return {environment, std::move(format)};
    std::string fields = fields_format(type, format);
    if (style != Style::Fields && fields.starts_with("\" ")) fields.erase(1, 1);
    return {environment, PrintFormat{environment, type, fields}};
}

}  // namespace traceevt
