#include "input/folder.hpp"

#include <fmt/core.h>

#include <kbuf/subbuffer.hpp>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "input/listing.hpp"
#include "input/page_checks.hpp"
#include "input/spool.hpp"
#include "schema/header_page.hpp"

namespace traceevt {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t kUsualPageSize = 4096;

/// The number in `cpu3`, `cpu3.raw` or `cpu3/trace_pipe_raw`.
std::optional<std::uint32_t> cpu_in(const fs::path& path) {
    for (const std::string& name : {path.filename().string(), path.parent_path().filename().string()}) {
        const std::size_t start = name.rfind("cpu");
        if (start == std::string::npos) continue;
        const std::string_view rest = std::string_view{name}.substr(start + 3);
        const auto cpu = parse_integer<std::uint32_t>(rest.substr(0, rest.find_first_not_of("0123456789")));
        if (cpu && *cpu < limits::kCpus) return cpu;
    }
    return std::nullopt;
}

/// Throws Error if they cannot be read.
SourcePointer open_pages(Capture& capture, const fs::path& path) {
    const std::optional<fs::path> found = plain_or_packed(path);
    if (!found) throw Error(path, std::nullopt, "there is no such file");
    capture.files.add(*found);
    const SourcePointer source = path_source(*found);
    return is_compressed(source->read(0, kSniffSize)) ? spool(
                                                            source, [](std::string_view) {}, *capture.damage)
                                                      : source;
}

void list_cpus(Capture& capture, Instance& instance, const fs::path& folder) {
    fs::path parent = folder;
    for (const char* name : {"traces", "per_cpu"}) {
        if (is_folder(folder / name)) parent = folder / name;
    }
    std::set<std::uint32_t> cpus;
    for (const fs::path& entry : entries_of(parent)) {
        const std::optional<std::uint32_t> cpu = cpu_in(entry.filename());
        const fs::path plain = parent / fmt::format("cpu{}", cpu.value_or(0));
        if (cpu && (entry == plain || entry == plain_or_packed(plain))) cpus.insert(*cpu);
    }
    // The kernel has a folder for every CPU, so one that is missing between others was not copied.
    if (parent.filename() == "per_cpu" && !cpus.empty()) {
        for (std::uint32_t cpu = *cpus.begin(); cpu < *cpus.rbegin(); ++cpu) cpus.insert(cpu);
    }
    for (const std::uint32_t cpu : cpus) {
        const fs::path entry = parent / fmt::format("cpu{}", cpu);
        const fs::path pages = is_folder(entry) ? entry / "trace_pipe_raw" : entry;
        refuse_live_tracefs(pages);
        capture.cpu_count = std::max(capture.cpu_count, cpu + 1);
        try {
            if (std::string text = capture.files.text_if_there(entry / "stats"); !text.empty())
                instance.statistics[cpu] = std::move(text);
            const SourcePointer source = open_pages(capture, pages);
            instance.cpus.push_back({.cpu = cpu, .source = source, .size = source->size()});
            if (source->size() == 0 && instance.statistic(cpu, "entries") > 0U)
                throw Error(pages, std::nullopt, "the file is empty, though the statistics count events");
        } catch (const Error& error) {
            if (instance.statistic(cpu, "entries") == 0U && instance.statistic(cpu, "read events") == 0U) continue;
            capture.damage->add({Damage::Kind::Truncated, error.file(), error.offset(), cpu,
                                 "its pages are missing: " + error.cause()});
        }
    }
}

/// A size that is too small shows as damage at once. One that is too large would only pass over sub-buffers.
void check_page_size(const Instance& instance) {
    for (const CpuData& data : instance.cpus) {
        if (data.source->is_live()) continue;
        const std::string first = data.source->read(0, instance.layout.size);
        const std::optional<std::uint32_t> size = smaller_page_size(as_bytes(first), instance.layout);
        if (!size) continue;
        throw Error(data.source->name(), *size,
                    fmt::format("a sub-buffer starts here, so they have {0} bytes and not {1}; give --page-size {0}",
                                *size, instance.layout.size));
    }
}

/// No text file states the byte order, but in the wrong one the commit word or the first record makes no sense.
ByteOrder order_of(std::string_view start, kbuf::Layout layout) {
    const auto sound_records = [&](ByteOrder order) {
        layout.order = order;
        const kbuf::SubBuffer page{as_bytes(start), layout};
        const kbuf::Fault fault = page.fault();
        const bool cut = page.header_fault() == kbuf::Fault::Truncated;
        return fault == kbuf::Fault::None || cut ? std::ranges::distance(page.raw()) : 0;
    };
    return sound_records(ByteOrder::Big) > sound_records(ByteOrder::Little) ? ByteOrder::Big : ByteOrder::Little;
}

/// Loads the formats, if there is a folder of them, and settles the layout. `starts` are those of some pages.
void describe_pages(Capture& capture, const fs::path& formats, const OpenOptions& options,
                    const std::vector<std::string>& starts) {
    if (options.page_size && !is_subbuffer_size(*options.page_size)) {
        throw Error("a page size is a power of two, from 256 bytes to 16 MiB");
    }
    const auto settled = [&](kbuf::Layout layout) {
        if (options.long_size && options.long_size != layout.long_size)
            layout = {.long_size = *options.long_size, .size = layout.size};
        layout.size = options.page_size.value_or(layout.size != 0 ? layout.size : kUsualPageSize);
        const auto big = std::ranges::count(starts, ByteOrder::Big,
                                            [&](const std::string& start) { return order_of(start, layout); });
        layout.order = options.byte_order.value_or(
            2 * static_cast<std::size_t>(big) > starts.size() ? ByteOrder::Big : ByteOrder::Little);
        return layout;
    };
    if (!formats.empty()) read_formats_folder(capture, formats, ByteOrder::Little);
    const kbuf::Layout layout = settled(capture.instances[0].layout);
    if (formats.empty()) capture.catalog = Catalog{{layout.order, layout.long_size}};
    if (!formats.empty() && layout.order == ByteOrder::Big) {
        Capture swapped;
        read_formats_folder(swapped, formats, ByteOrder::Big);
        capture.catalog = std::move(swapped.catalog);
    }
    capture.instances[0].layout = layout;
}

void read_settings(InputFiles& files, Instance& instance, const fs::path& folder, const OpenOptions& options) {
    if (std::string clock = current_clock(files.text_if_there(folder / "trace_clock")); !clock.empty())
        instance.clock = std::move(clock);
    instance.last_boot_info = files.text_if_there(folder / "last_boot_info");
    const auto kibibytes = parse_integer<std::uint32_t>(trimmed(files.text_if_there(folder / "buffer_subbuf_size_kb")));
    if (!options.page_size && kibibytes && is_subbuffer_size(*kibibytes * limits::kKiB)) {
        instance.layout.size = *kibibytes * 1024;
    }
}

}  // namespace

void refuse_live_tracefs(const fs::path& path) {
    if (!is_live_tracefs(path)) return;
    throw Error(
        path, std::nullopt,
        "this is a running kernel's tracefs, and reading its pages would take the events away. To do that on "
        "purpose, pipe them:\n  cat /sys/kernel/tracing/per_cpu/cpu0/trace_pipe_raw | traceevt report --formats "
        "/sys/kernel/tracing --cpu 0 -");
}

void read_folder(Capture& capture, const fs::path& folder, const OpenOptions& options, bool needs_no_formats) {
    std::vector<fs::path> folders{folder};
    for (const fs::path& entry :
         is_folder(folder / "instances") ? entries_of(folder / "instances") : std::vector<fs::path>{}) {
        if (!is_folder(entry)) continue;
        capture.instance_named(entry.filename().string());
        folders.push_back(entry);
    }
    std::vector<std::string> starts;
    bool has_pages = false;
    for (std::size_t i = 0; i < folders.size(); ++i) {
        list_cpus(capture, capture.instances[i], folders[i]);
        for (const CpuData& data : capture.instances[i].cpus) {
            has_pages = true;
            if (data.size != 0 && starts.size() < 15) starts.push_back(data.source->read(0, kSniffSize));
        }
    }
    if (const std::vector<Damage> missing = capture.damage->entries(); !has_pages && !missing.empty())
        throw Error(missing[0].file, missing[0].offset, "this folder has no pages to read; " + missing[0].cause);
    if (!has_pages)
        throw Error(folder, std::nullopt, "this folder has no pages: per_cpu/cpuN/trace_pipe_raw is missing");
    const bool own_formats = is_folder(folder / "events") || is_folder(folder / "formats") || !needs_no_formats;
    describe_pages(capture, options.formats.empty() && own_formats ? folder : options.formats, options, starts);
    const kbuf::Layout layout = capture.instances[0].layout;
    for (std::size_t i = 0; i < folders.size(); ++i) {
        capture.instances[i].layout = layout;
        read_settings(capture.files, capture.instances[i], folders[i], options);
        check_page_size(capture.instances[i]);
    }
}

void read_bare_pages(Capture& capture, const SourcePointer& source, const OpenOptions& options) {
    const std::string start = source->read(0, kSniffSize);
    describe_pages(capture, options.formats, options, {start});
    Instance& instance = capture.instances[0];
    if (!options.formats.empty()) read_settings(capture.files, instance, options.formats, options);
    const bool described = !options.formats.empty() || options.page_size || options.long_size || options.byte_order;
    const kbuf::SubBuffer first{as_bytes(start), instance.layout};
    if (!described && (first.used() == 0 || first.header_fault() == kbuf::Fault::UsedTooLarge)) {
        throw Error(
            source->name(), 0,
            "this is not a trace.dat or perf.data file, nor 4 KiB pages of a 64-bit kernel; for other bare pages "
            "give --page-size, --long-size and --big-endian");
    }
    const std::optional<std::uint32_t> named = cpu_in(source->name());
    const std::optional<std::uint32_t> cpu = named ? named : options.cpu;
    if (cpu >= limits::kCpus) throw Error(fmt::format("a CPU's number is past the limit of {}", limits::kCpus - 1));
    capture.cpu_count = cpu ? *cpu + 1 : 1;
    instance.cpus.push_back({.cpu = cpu, .source = source, .size = source->size()});
    check_page_size(instance);
}

}  // namespace traceevt
