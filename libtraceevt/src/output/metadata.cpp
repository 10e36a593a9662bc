#include "output/metadata.hpp"

#include <fmt/core.h>

#include "schema/header_page.hpp"

namespace traceevt {
namespace {

/// The kernel's own text, unless it is missing or does not describe the pages that we write.
std::string header_page_for(const Capture& capture, const kbuf::Layout& layout) {
    const std::optional<kbuf::Layout> stated = parse_header_page(capture.header_page, layout.order);
    const bool fits = stated && stated->long_size == layout.long_size && stated->size == layout.size &&
                      stated->header_size() == layout.header_size();
    return fits ? capture.header_page : header_page_text(layout);
}

void encode_formats(Encoder& out, const std::vector<const EventType*>& types) {
    out.u32(types.size());
    for (const EventType* type : types) out.blob64(type->text());
}

void encode_systems(Encoder& out, const Tables& tables, dat::Id id) {
    std::vector<std::string_view> names;
    std::map<std::string_view, std::vector<const EventType*>> systems{{"ftrace", {}}};
    for (const EventType* type : tables.types) {
        if (!systems.contains(type->system())) names.emplace_back(type->system());
        systems[type->system()].push_back(type);
    }
    if (id == dat::FtraceFormats) return encode_formats(out, systems["ftrace"]);
    out.u32(names.size());
    for (const std::string_view name : names) encode_formats(out.name(name), systems[name]);
}

/// These are made anew, because a folder has none, and because some are about what the selection leaves out.
bool is_made_anew(std::uint16_t id) {
    return id == dat::CpuStatistics || id == dat::LastBootInfo || id == dat::CpuCount || id == dat::TraceClock;
}

}  // namespace

Encoder file_header(unsigned version, const kbuf::Layout& layout) {
    Encoder out{layout.order};
    out.raw(dat::kMagic).name(std::to_string(version));
    return out.u8(layout.order == ByteOrder::Big ? 1 : 0).u8(layout.long_size).u32(layout.size);
}

std::string metadata_block(dat::Id id, const Capture& capture, const Tables& tables, const kbuf::Layout& layout) {
    Encoder out{layout.order};
    switch (id) {
        case dat::Headers:
            out.name("header_page").blob64(header_page_for(capture, layout));
            out.name("header_event").blob64(capture.header_event);
            break;
        case dat::Kallsyms: out.blob32(tables.kallsyms); break;
        case dat::PrintkFormats: out.blob32(tables.printk_formats); break;
        case dat::CommandLines: out.blob64(tables.task_names); break;
        case dat::BtfFile: return tables.btf;
        case dat::ModulesFile: return tables.modules;
        default: encode_systems(out, tables, id);
    }
    return out.bytes();
}

Encoder carried_options(const Plan& plan) {
    const Capture& capture = *plan.captures[0];
    Encoder out{capture.catalog.abi().order};
    const auto add_text = [&](dat::Id id, const std::string& text) { out.option(id, text + '\0'); };
    for (const StoredOption& option : capture.options) {
        if (!is_made_anew(option.id)) out.option(option.id, option.payload);
    }
    for (const Plan::Group& group : plan.groups) {
        const Instance& instance = *group.instance;
        if (!instance.name.empty() && !instance.statistics.empty()) {
            add_text(dat::CpuStatistics, fmt::format("\nBuffer: {}\n\n", instance.name));
        }
        for (const auto& [cpu, text] : instance.statistics) {
            if (plan.wants_cpu(cpu)) add_text(dat::CpuStatistics, fmt::format("CPU: {}\n{}", cpu, text));
        }
        if (!instance.last_boot_info.empty())
            add_text(dat::LastBootInfo, instance.name + ':' + instance.last_boot_info);
    }
    return out;
}

std::string clock_listing(const Capture& capture) {
    const std::string& clock = capture.instances[0].clock;
    for (const StoredOption& option : capture.options) {
        if (option.id == dat::TraceClock && current_clock(option.payload) == clock) return option.payload;
    }
    return clock.empty() ? "" : '[' + clock + "]\n" + '\0';
}

}  // namespace traceevt
