#include "input/perf/kernel_symbols.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "input/perf/map_record.hpp"
#include "names/kallsyms_line.hpp"

namespace traceevt::perf {
namespace {

/// `snd_hda` for `/lib/modules/…/snd-hda.ko.xz` and for `[snd_hda]`.
std::string module_name(std::string_view path) {
    path.remove_prefix(path.find_last_of("/[") + 1);
    std::string name{path.substr(0, path.find_first_of(".]"))};
    std::ranges::replace(name, '-', '_');
    return name;
}

}  // namespace

KernelLayout kernel_layout_of(const PerfFile& file) {
    KernelLayout layout;
    RecordReader reader{file, [](const Damage& /*found_with_the_samples*/) {}};
    for (const RawRecord* record = nullptr; (record = reader.next()) != nullptr && record->type != Sample;) {
        const std::optional<MapRecord> map = map_in(*record, file.order);
        layout.has_maps = layout.has_maps || map;
        layout.has_hardware_trace = layout.has_hardware_trace || record->type == HardwareSetup;
        if (!map || !map->is_kernels) continue;
        if (std::string_view mark = map->path; take_prefix(mark, kKernelPath)) {
            layout.mark = mark;
            layout.mark_address = map->offset;
            layout.build_id = map->build_id;
        } else {
            layout.modules[module_name(map->path)] = map->start;
        }
    }
    const auto listed = file.build_ids.find(kKernelPath);
    if (layout.build_id.empty() && listed != file.build_ids.end()) layout.build_id = listed->second;
    return layout;
}

std::string moved_symbols(std::string kallsyms, const KernelLayout& layout) {
    std::uint64_t distance = 0;
    if (layout.mark_address != 0) {
        for_each_kallsyms_line(kallsyms, [&](const KallsymsLine& line) {
            if (line.name != layout.mark || !line.module.empty() || line.address == 0) return true;
            distance = layout.mark_address - line.address;
            return false;
        });
    }
    // A module is where it was if the lowest of its functions starts its map. Some kernels put a page of stubs first.
    std::map<std::string_view, std::uint64_t> starts;
    const std::size_t first_module = kallsyms.rfind('\n', std::min(kallsyms.find('['), kallsyms.size())) + 1;
    for_each_kallsyms_line(std::string_view{kallsyms}.substr(first_module), [&](const KallsymsLine& line) {
        if (line.module.empty() || (line.type != 't' && line.type != 'T')) return true;
        std::uint64_t& start = starts.try_emplace(line.module, UINT64_MAX).first->second;
        start = std::min(start, line.address);
        return true;
    });
    const auto has_moved = [&](std::string_view module) {
        const auto map = layout.modules.find(module);
        return map == layout.modules.end() ? distance != 0 : starts[module] - map->second > 4096;
    };
    if (distance == 0 && std::ranges::none_of(starts, [&](const auto& start) { return has_moved(start.first); }))
        return kallsyms;
    std::string moved;
    moved.reserve(kallsyms.size());
    for_each_kallsyms_line(kallsyms, [&](const KallsymsLine& line) {
        if (line.module.empty()) {
            fmt::format_to(std::back_inserter(moved), "{:016x} {} {}\n",
                           line.address + (line.is_absolute() ? 0 : distance), line.type, line.name);
        } else if (!has_moved(line.module)) {
            fmt::format_to(std::back_inserter(moved), "{:016x} {} {}\t[{}]\n", line.address, line.type, line.name,
                           line.module);
        }
        return true;
    });
    return moved;
}

}  // namespace traceevt::perf
