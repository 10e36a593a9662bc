#include "input/open.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "input/archive.hpp"
#include "input/block_reader.hpp"
#include "input/dat/trace_dat.hpp"
#include "input/folder.hpp"
#include "input/kernel_facts.hpp"
#include "input/listing.hpp"
#include "input/perf/perf_file.hpp"
#include "input/spool.hpp"
#include "input/text/text_file.hpp"
#include "input/unpacked_archive.hpp"

namespace traceevt {
namespace {

/// A serial console's log has some noise.
bool is_text(std::string_view start) {
    const auto is_noise = [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c) && c != '\x1b'; };
    const bool is_one_byte = start.size() == kSniffSize && start.find_first_not_of(start[0]) == std::string_view::npos;
    return std::ranges::count_if(start, is_noise) <= std::ssize(start) / 32 && !is_one_byte;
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
    if (is_archive(start) || is_compressed(start)) throw refuse("this is packed twice; unpack it first");
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff"))
        throw refuse("this is text in UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`");
    if (start.starts_with("name: ") && start.contains("\nID: "))
        throw refuse("this is one event format; give the folder that holds the formats");
    if (start.contains("TRACE:\nx\x9c")) throw refuse("this is the output of `atrace -z`; record it without -z");
    if (is_text(start) && std::ranges::count(start, '\r') > 3 && !start.contains('\n'))
        throw refuse("this is text whose lines end in CR alone; convert it with `tr '\\r' '\\n'`");
    if (is_text(start)) return Capture::Kind::Text;
    if (pages_allowed) return Capture::Kind::Pages;
    throw refuse("this is not a trace.dat or perf.data file; for bare ring-buffer pages give --formats FOLDER");
}

/// A folder stands for its files, with vmlinux first.
std::vector<std::filesystem::path> btf_files(const std::vector<std::filesystem::path>& paths) {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& path : paths) {
        std::vector<std::filesystem::path> own = is_folder(path) ? entries_of(path) : std::vector{path};
        std::ranges::stable_partition(own, [](const auto& file) { return file.stem() == "vmlinux"; });
        files.insert(files.end(), own.begin(), own.end());
    }
    return files;
}

void apply_time_options(Capture& capture, const OpenOptions& options) {
    if (!options.itrace.empty() && !capture.perf)
        throw Error(capture.name, std::nullopt, "--itrace needs a perf.data", Error::Kind::Request);
    capture.corrections.ticks_per_second = options.ticks_per_second;
    capture.corrections.asked_offset = options.time_offset;
    if (options.without_date) capture.corrections.date = 0;
    if (options.raw_times) capture.corrections = {};
    capture.raw_times = options.raw_times;
}

void apply_options(Capture& capture, const OpenOptions& options) {
    for (const std::filesystem::path& path : btf_files(options.btf)) {
        std::string bytes = capture.files.read(path);
        try {
            capture.catalog.add_btf(std::move(bytes));
        } catch (const Error& error) {
            throw Error(path, std::nullopt, error.cause());
        }
    }
    if (!options.kallsyms.empty()) {
        // A perf.data has taken them already, since it knows where its kernel was.
        if (!capture.perf) capture.catalog.set_symbols(with_symbol_types(capture.files.read(options.kallsyms)));
        if (parts_of(capture.catalog).symbols->size() == 0) {
            throw Error(options.kallsyms, std::nullopt,
                        "it has no symbols; /proc/kallsyms shows addresses to root alone");
        }
    }
    apply_time_options(capture, options);
    add_blk_type(capture.catalog);
    settle_kernel_facts(capture);
}

Capture read_text(Capture capture, const SourcePointer& source, const OpenOptions& options) {
    if (!text::read_text_trace(capture, source, options.threads))
        throw Error(capture.name, 0, "this is text, and no line of it is an event of ftrace, trace-cmd or perf script");
    apply_time_options(capture, options);
    return capture;
}

/// A latency tracer leaves text in place of records. If that is all that the file has, its lines are the events.
Capture with_latency_text(Capture stored, const OpenOptions& options) {
    const auto has_records = [](const Instance& instance) {
        return std::ranges::any_of(instance.cpus, [](const CpuData& data) { return data.size != 0; });
    };
    if (!stored.instances[0].text || stored.instances.size() > 1 || has_records(stored.instances[0])) return stored;
    Descriptor file = Descriptor::temporary();
    std::uint64_t size = 0;
    const auto keep = [&](std::string_view bytes) {
        file.write(bytes);
        size += bytes.size();
    };
    copy_text(stored.instances[0], keep, [&](const Damage& damage) { stored.damage->add(damage); });
    Capture events{.name = stored.name, .files = stored.files, .damage = stored.damage};
    if (!text::read_text_trace(events, file_source(std::move(file), stored.name, size), options.threads)) return stored;
    events.instances[0].layout.size = stored.instances[0].layout.size;
    events.container = std::make_shared<const Capture>(std::move(stored));
    apply_time_options(events, options);
    return events;
}

Capture read_source(Capture capture, const SourcePointer& source, std::string_view start, const OpenOptions& options,
                    bool pages_allowed) {
    capture.kind = kind_of(capture.name, start, pages_allowed);
    if (capture.kind == Capture::Kind::Text) return read_text(std::move(capture), source, options);
    if (capture.kind == Capture::Kind::TraceDat) read_trace_dat(capture, source);
    if (capture.kind == Capture::Kind::Perf) read_perf_data(capture, source, options);
    if (capture.kind == Capture::Kind::Pages) read_bare_pages(capture, source, options);
    apply_options(capture, options);
    return with_latency_text(std::move(capture), options);
}

/// For `spool`, so that a large file of the wrong kind is refused at once.
auto kind_checker(const std::string& name, bool pages_allowed) {
    return [name, pages_allowed](std::string_view start) {
        if (!is_archive(start)) kind_of(name, start, pages_allowed);
    };
}

SourcePointer unpacked_source(const Capture& capture, const SourcePointer& source, bool pages_allowed) {
    if (!is_compressed(source->read(0, kSniffSize))) return source;
    return spool(source, kind_checker(capture.name, pages_allowed), *capture.damage);
}

Capture read_folder_at(Capture capture, const std::filesystem::path& path, const OpenOptions& options) {
    std::error_code ignored;
    if (const std::filesystem::path main = path / "data"; std::filesystem::is_regular_file(main, ignored)) {
        if (const SourcePointer source = path_source(main); is_perf_data(source->read(0, kSniffSize))) {
            capture.kind = Capture::Kind::Perf;
            capture.files.add(main);
            read_perf_data(capture, source, options, path);
            apply_options(capture, options);
            return capture;
        }
    }
    capture.kind = Capture::Kind::Folder;
    if (options.formats_only) {
        read_formats_folder(capture, path, options.byte_order.value_or(ByteOrder::Little));
    } else {
        read_folder(capture, path, options, options.needs_no_formats);
    }
    apply_options(capture, options);
    return capture;
}

/// It may be an archive, and then `member` says what to take of it.
Capture read_unpacked(Capture capture, const SourcePointer& source, const OpenOptions& options,
                      const std::filesystem::path& member = {}) {
    const std::string start = source->read(0, kSniffSize);
    if (!is_archive(start) || start.starts_with(dat::kMagic) || is_perf_data(start)) {
        if (!member.empty()) throw Error(capture.name, std::nullopt, "this is no folder, and no archive");
        return read_source(std::move(capture), source, start, options, allows_pages(options));
    }
    return open_in_archive(capture, *source, member, [&](const std::filesystem::path& path, const std::string& name) {
        Capture inner{.name = name};
        if (is_folder(path)) return read_folder_at(std::move(inner), path, options);
        SourcePointer own =
            file_source({open(path.c_str(), O_RDONLY | O_CLOEXEC), name}, name, std::filesystem::file_size(path));
        // Any file would pass for bare pages, so those must be named.
        const bool pages_allowed = allows_pages(options) && !member.empty();
        own = unpacked_source(inner, own, pages_allowed);
        return read_source(std::move(inner), own, own->read(0, kSniffSize), options, pages_allowed);
    });
}

Capture read_pipe(Capture capture, Descriptor pipe, const OpenOptions& options) {
    if (isatty(pipe.number()) != 0) throw Error(pipe.name(), std::nullopt, "this is a terminal, not a trace");
    const bool pages_allowed = allows_pages(options);
    std::string start(kSniffSize, '\0');
    start.resize(pipe.read(start));
    if (options.live && !options.starts_at_zero && !is_compressed(start) && !is_archive(start) &&
        kind_of(capture.name, start, pages_allowed) == Capture::Kind::Pages) {
        return read_source(std::move(capture), live_source(std::move(pipe), start), start, options, pages_allowed);
    }
    const ReadNext next = [&](std::span<char> out) { return pipe.read(out); };
    const SourcePointer source =
        spool(capture.name, start, next, kind_checker(capture.name, pages_allowed), *capture.damage);
    return read_unpacked(std::move(capture), source, options);
}

/// `bundle.zip/run/trace.dat` names a member of an archive. This gives the file, and what follows it.
std::pair<std::filesystem::path, std::filesystem::path> file_and_member(const std::filesystem::path& path) {
    std::error_code fault;
    if (std::ignore = std::filesystem::status(path, fault); fault != std::errc::not_a_directory) return {path, {}};
    std::filesystem::path file = path.parent_path();
    while (file.has_relative_path() && !std::filesystem::is_regular_file(file, fault)) file = file.parent_path();
    const std::filesystem::path member = path.lexically_relative(file);
    return {file, member.has_filename() ? member : member.parent_path()};
}

}  // namespace

Capture open_capture(const std::filesystem::path& whole_path, const OpenOptions& options) {
    const auto [path, member] = file_and_member(whole_path);
    const bool is_input = path == "-";
    if (!is_input && !(options.formats_only && is_folder(path))) refuse_live_tracefs(path);
    Descriptor file = is_input ? Descriptor{fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input"}
                               : Descriptor{open(path.c_str(), O_RDONLY | O_CLOEXEC), path};
    struct stat status{};
    if (fstat(file.number(), &status) != 0) file.fail("cannot read");
    Capture capture{.name = file.name()};
    capture.files.add(status);
    if (S_ISDIR(status.st_mode)) return read_folder_at(std::move(capture), path, options);
    if (!S_ISREG(status.st_mode) || status.st_size == 0) return read_pipe(std::move(capture), std::move(file), options);
    SourcePointer source = file_source(std::move(file), capture.name, static_cast<std::uint64_t>(status.st_size));
    source = unpacked_source(capture, source, allows_pages(options));
    return read_unpacked(std::move(capture), source, options, member);
}

Capture open_capture(const SourcePointer& source, const OpenOptions& options) {
    Capture capture{.name = source->name()};
    const SourcePointer unpacked = unpacked_source(capture, source, allows_pages(options));
    return read_unpacked(std::move(capture), unpacked, options);
}

}  // namespace traceevt
