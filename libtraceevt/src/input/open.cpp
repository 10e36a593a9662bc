#include "input/open.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "input/dat/trace_dat.hpp"
#include "input/folder.hpp"
#include "input/kernel_facts.hpp"
#include "input/listing.hpp"
#include "input/perf/perf_file.hpp"
#include "input/spool.hpp"

namespace traceevt {
namespace {

bool is_text(std::string_view start) {
    return start.starts_with("\xff\xfe") ||
           std::ranges::all_of(start, [](char c) { return static_cast<unsigned char>(c) >= ' ' || is_space(c); });
}

bool allows_pages(const OpenOptions& options) {
    return options.needs_no_formats || !options.formats.empty() || options.page_size || options.long_size ||
           options.byte_order;
}

/// Throws Error, with what it seems to be, unless a file that starts so can be read.
Capture::Kind kind_of(const std::string& name, std::string_view start, bool pages_allowed) {
    const auto refuse = [&](const std::string& cause) { return Error(name, 0, cause); };
    if (start.starts_with(dat::kMagic)) return Capture::Kind::TraceDat;
    if (is_perf_data(start)) return Capture::Kind::Perf;
    if (start.empty()) throw refuse("the file is empty");
    if (dat::kMagic.starts_with(start))
        throw Error(name, 0, "the file is cut short inside its first bytes", Error::Kind::Truncated);
    if (start.starts_with("PERFFILE")) throw refuse("this is the perf.data of Linux 3.0 or earlier, which is not read");
    if (start.size() > 262 && start.substr(257).starts_with("ustar"))
        throw refuse("this is a tar archive; unpack it first");
    if (start.starts_with("PK\x03\x04")) throw refuse("this is a zip archive; unpack it first");
    if (start.starts_with("BZh9") || start.starts_with("\x04\x22\x4d\x18") || is_compressed(start)) {
        throw refuse("this is compressed twice, or with bzip2 or lz4; unpack it first");
    }
    if (is_text(start) && (start.size() < kSniffSize || start.find_first_not_of(start[0]) != std::string_view::npos)) {
        if (start.starts_with("name: "))
            throw refuse("this is one event format; give the folder that holds the formats");
        const bool report = contains(start, "# tracer:") || contains(start, "cpus=") || contains(start, " [00");
        throw refuse(report
                         ? "this is the text output of a trace, not a recording; give the trace.dat that it came from"
                         : "this is text, not a trace.dat or perf.data file");
    }
    if (pages_allowed) return Capture::Kind::Pages;
    throw refuse("this is not a trace.dat or perf.data file; for bare ring-buffer pages give --formats FOLDER");
}

void apply_options(Capture& capture, const OpenOptions& options) {
    for (const std::filesystem::path& path : options.btf) {
        std::string bytes = capture.files.read(path);
        try {
            capture.catalog.add_btf(std::move(bytes));
        } catch (const Error& error) {
            throw Error(path, std::nullopt, error.cause());
        }
    }
    if (!options.kallsyms.empty()) {
        capture.catalog.set_symbols(with_symbol_types(capture.files.read(options.kallsyms)));
        if (capture.catalog.parts().symbols->size() == 0) {
            throw Error(options.kallsyms, std::nullopt,
                        "it has no symbols; /proc/kallsyms shows addresses to root alone");
        }
    }
    capture.corrections.ticks_per_second = options.ticks_per_second;
    capture.corrections.asked_offset = options.time_offset;
    if (options.without_date) capture.corrections.date = 0;
    if (options.raw_times) capture.corrections = {};
    capture.raw_times = options.raw_times;
    add_blk_type(capture.catalog);
    settle_kernel_facts(capture);
}

Capture read_source(Capture capture, const SourcePointer& source, std::string_view start, const OpenOptions& options,
                    bool pages_allowed) {
    capture.kind = kind_of(capture.name, start, pages_allowed);
    if (capture.kind == Capture::Kind::TraceDat) read_trace_dat(capture, source);
    if (capture.kind == Capture::Kind::Perf) read_perf_data(capture, source, options);
    if (capture.kind == Capture::Kind::Pages) read_bare_pages(capture, source, options);
    apply_options(capture, options);
    return capture;
}

/// For `spool`, so that a large file of the wrong kind is refused at once.
auto kind_checker(const std::string& name, bool pages_allowed) {
    return [name, pages_allowed](std::string_view start) { kind_of(name, start, pages_allowed); };
}

Capture read_file(Capture capture, SourcePointer source, const OpenOptions& options, bool pages_allowed) {
    if (is_compressed(source->read(0, kSniffSize)))
        source = spool(source, kind_checker(capture.name, pages_allowed), *capture.damage);
    return read_source(std::move(capture), source, source->read(0, kSniffSize), options, pages_allowed);
}

Capture read_pipe(Capture capture, Descriptor pipe, const OpenOptions& options, bool pages_allowed) {
    if (isatty(pipe.number()) != 0) throw Error(pipe.name(), std::nullopt, "this is a terminal, not a trace");
    std::string start(kSniffSize, '\0');
    start.resize(pipe.read(start));
    if (options.live && !options.starts_at_zero && !is_compressed(start) &&
        kind_of(capture.name, start, pages_allowed) == Capture::Kind::Pages) {
        return read_source(std::move(capture), live_source(std::move(pipe), start), start, options, pages_allowed);
    }
    const ReadNext next = [&](std::span<char> out) { return pipe.read(out); };
    const SourcePointer source =
        spool(capture.name, start, next, kind_checker(capture.name, pages_allowed), *capture.damage);
    return read_source(std::move(capture), source, source->read(0, kSniffSize), options, pages_allowed);
}

}  // namespace

Capture open_capture(const std::filesystem::path& path, const OpenOptions& options) {
    const bool is_input = path == "-";
    if (!is_input && !(options.formats_only && is_folder(path))) refuse_live_tracefs(path);
    Descriptor file = is_input ? Descriptor{fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input"}
                               : Descriptor{open(path.c_str(), O_RDONLY | O_CLOEXEC), path};
    struct stat status{};
    if (fstat(file.number(), &status) != 0) file.fail("cannot read");
    Capture capture{.name = file.name()};
    capture.files.add(status);
    if (S_ISDIR(status.st_mode)) {
        capture.kind = Capture::Kind::Folder;
        if (options.formats_only) {
            read_formats_folder(capture, path, options.byte_order.value_or(ByteOrder::Little));
        } else {
            read_folder(capture, path, options, options.needs_no_formats);
        }
        apply_options(capture, options);
        return capture;
    }
    const bool pages_allowed = allows_pages(options);
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return read_pipe(std::move(capture), std::move(file), options, pages_allowed);
    SourcePointer source = file_source(std::move(file), capture.name, static_cast<std::uint64_t>(status.st_size));
    return read_file(std::move(capture), std::move(source), options, pages_allowed);
}

Capture open_capture(const SourcePointer& source, const OpenOptions& options) {
    return read_file({.name = source->name()}, source, options, allows_pages(options));
}

}  // namespace traceevt
