#include "output/tables.hpp"

#include <fmt/core.h>

#include "catalog/parts.hpp"
#include "output/needs.hpp"

namespace traceevt {
namespace {

std::string vmlinux_btf(const Catalog& catalog) {
    const BtfFiles& files = *parts_of(catalog).btf;
    return files.empty() ? "" : files.front()->bytes();
}

std::string modules_text(const Capture& capture) {
    return capture.modules ? capture.modules() : "";
}

/// Readers look at the tracers' formats even if no record has them: to pair a call with its return, to place the blk
/// tracer's id, and to tell the kernel's release. For the last, `likely_release` also looks at one system call.
bool is_consulted(const Catalog& catalog, const EventType& type) {
    return type.system() == "ftrace" || (type.name() == "sys_enter_openat" && !stated_release(catalog));
}

}  // namespace

Tables whole_tables(const Capture& capture) {
    const CatalogParts& parts = parts_of(capture.catalog);
    return {.types = recorded_types(capture.catalog),
            .kallsyms = std::string{parts.symbols->text()},
            .printk_formats = parts.strings->text(),
            .task_names = parts.tasks->text(),
            .btf = vmlinux_btf(capture.catalog),
            .modules = modules_text(capture)};
}

Tables needed_tables(const Plan& plan, const RunOptions& run) {
    const Capture& capture = *plan.captures[0];
    const Catalog& catalog = capture.catalog;
    const TableNeeds needs = find_needs(plan, run);
    Tables tables{.types = recorded_types(catalog),
                  .kallsyms = parts_of(catalog).symbols->text_for(needs.addresses),
                  .printk_formats = parts_of(catalog).strings->text_for(needs.addresses),
                  .btf = needs.btf ? vmlinux_btf(catalog) : "",
                  .modules = needs.modules ? modules_text(capture) : "",
                  .record_bytes = needs.record_bytes};
    std::erase_if(tables.types, [&](const EventType* type) {
        return !needs.types.contains(type->id()) && !is_consulted(catalog, *type);
    });
    for (const std::int32_t pid : needs.pids) {
        const std::optional<std::string_view> name = catalog.task_name(pid);
        if (name && pid != 0) tables.task_names += fmt::format("{} {}\n", pid, *name);
    }
    return tables;
}

}  // namespace traceevt
