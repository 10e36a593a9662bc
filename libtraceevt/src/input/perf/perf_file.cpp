#include "input/perf/perf_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "input/dat/metadata.hpp"
#include "input/folder.hpp"
#include "input/listing.hpp"
#include "input/perf/description.hpp"
#include "input/perf/kernel_symbols.hpp"
#include "input/pt/hardware_trace.hpp"

namespace traceevt {
namespace {

using perf::Description;

constexpr std::uint64_t kPipeHeaderSize = 16;
constexpr std::uint64_t kSectionSize = 16;

Reader section_of(Reader& reader) {
    const std::uint64_t offset = reader.u64();
    Reader whole{reader.source(), reader.order(), offset};
    return whole.part(reader.u64());
}

/// The features' bits are in the recorder's longs. A 32-bit big-endian one shows in where the host name's bit is.
std::array<std::uint64_t, 4> feature_bits(Reader& reader) {
    std::array<std::uint64_t, 4> bits{reader.u64(), reader.u64(), reader.u64(), reader.u64()};
    if (reader.order() == ByteOrder::Big && (bits[0] & 8U) == 0 && (bits[0] >> 32 & 8U) != 0) {
        for (std::uint64_t& word : bits) word = std::rotl(word, 32);
    }
    return bits;
}

void read_features(Capture& capture, const PerfFile& file, Description& description,
                   const std::array<std::uint64_t, 4>& bits) {
    Reader table{file.source, file.order, file.data_offset + file.data_size};
    std::uint64_t end = 0;
    for (unsigned feature = 0; feature < 256; ++feature) {
        if ((bits.at(feature / 64) >> feature % 64 & 1U) == 0) continue;
        std::optional<Reader> body;
        const auto find = [&] {
            Reader entry = table.part(kSectionSize);
            body = section_of(entry);
        };
        // Sections lie in order, so after one that is cut off all others are.
        if (!capture.damage->attempt(fmt::format("the header sections from number {} on are skipped", feature), find))
            return;
        capture.damage->attempt(fmt::format("header section {} is skipped", feature),
                                [&] { description.read_feature(feature, *body); });
        end = std::max(end, body->position() + body->left());
    }
    // perf sets aside an entry for each section that it tries to write, so only the last section shows the end.
    if (end > table.position()) dat::check_end(capture, *file.source, end);
}

/// False if the sections after the data are not there.
bool read_file_form(Capture& capture, PerfFile& file, Description& description, Reader& header) {
    const std::uint64_t entry_size = header.u64();
    Reader attributes = section_of(header);
    if (entry_size < 64 + kSectionSize || entry_size > limits::kFormatSize)
        header.fail("the size of an attribute is impossible");
    while (attributes.left() >= entry_size) {
        const std::string attribute = attributes.bytes(entry_size - kSectionSize);
        Reader ids = section_of(attributes);
        if (file.ids.size() + ids.left() / 8 > limits::kPerfIds) ids.fail("there are more counters than the limit");
        description.add_event(as_bytes(attribute), as_bytes(ids.bytes(ids.left())));
    }
    file.data_offset = header.u64();
    file.data_size = header.u64();
    header.skip(kSectionSize);
    const std::array<std::uint64_t, 4> features = feature_bits(header);
    const std::uint64_t present = file.source->size() - std::min(file.data_offset, file.source->size());
    if (file.data_size != 0 && file.data_size <= present) {
        read_features(capture, file, description, features);
        return true;
    }
    capture.damage->add(
        {Damage::Kind::Truncated,
         capture.name,
         file.source->size(),
         {},
         fmt::format("{}; the records that are there are read, but the event names and formats that "
                     "follow them are gone (--formats FOLDER supplies the formats)",
                     file.data_size == 0 ? "the recorder did not finish this file" : "the file is cut short")});
    file.data_size = present;
    return false;
}

/// Damage is left for the walk that delivers the samples to report.
void scan_records(Capture& capture, const PerfFile& file, Description& description) {
    perf::RecordReader reader{file, [](const Damage& /*damage*/) {}, false};
    while (const perf::RawRecord* record = reader.next()) {
        if (record->type < perf::Attribute) continue;
        capture.damage->attempt("a header record is skipped", [&] { description.read_record(*record); });
    }
}

void count_cpus(Capture& capture, const PerfFile& file) {
    for (const pt::Queue& queue : file.hardware ? file.hardware->queues : std::vector<pt::Queue>{})
        capture.cpu_count = std::max(capture.cpu_count, queue.cpu ? *queue.cpu + 1 : 0);
    perf::RecordReader reader{file, [](const Damage& /*damage*/) {}};
    while (const perf::RawRecord* record = reader.next()) {
        perf::Fields fields;
        if (record->type != perf::Sample || !read_fields(file, *record, fields) || !fields.cpu) continue;
        if (*fields.cpu < limits::kCpus) capture.cpu_count = std::max(capture.cpu_count, *fields.cpu + 1);
    }
}

void add_thread_files(Capture& capture, PerfFile& file, const std::filesystem::path& folder) {
    for (const std::filesystem::path& path :
         folder.empty() ? std::vector<std::filesystem::path>{} : entries_of(folder)) {
        const std::string name = path.filename();
        if (!name.starts_with("data.") || !parse_integer<std::uint32_t>(name.substr(5))) continue;
        capture.files.add(path);
        file.thread_files.push_back(path_source(path));
    }
    if (file.says_it_is_folder && folder.empty()) {
        capture.damage->add(file.damage(
            Damage::Kind::Metadata, 0,
            "this is one file of a folder that perf wrote, and samples may be in the others; give the folder"));
    }
}

CodeSearch code_search(const PerfFile& file, const OpenOptions& options) {
    for (const std::filesystem::path& folder : {options.symfs, options.buildid_dir}) {
        if (!folder.empty() && !is_folder(folder)) throw Error(folder, std::nullopt, "this is no folder");
    }
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    CodeSearch search{options.symfs, options.buildid_dir, file.host.empty() || file.host == host.data()};
    if (const char* named = std::getenv("PERF_BUILDID_DIR"); search.cache.empty() && named != nullptr)
        search.cache = named;
    if (const char* home = std::getenv("HOME"); search.cache.empty() && home != nullptr)
        search.cache = std::filesystem::path{home} / ".debug";
    return search;
}

/// A copy that the user gives comes first, then one that was recorded, then any of the same build.
void find_kernel_symbols(Capture& capture, const PerfFile& file, perf::KernelLayout layout, const OpenOptions& options,
                         const std::filesystem::path& folder) {
    std::error_code ignored;
    const std::filesystem::path recorded = folder / "kcore_dir/kallsyms";
    if (!options.kallsyms.empty()) {
        capture.catalog.set_symbols(moved_symbols(with_symbol_types(capture.files.read(options.kallsyms)), layout));
    } else if (!folder.empty() && std::filesystem::is_regular_file(recorded, ignored)) {
        capture.catalog.set_symbols(moved_symbols(capture.files.read(recorded), layout));
    } else if (file.code && capture.catalog.symbol_count() == 0) {
        capture.catalog.set_symbol_source(
            [search = file.code->search(), layout = std::move(layout), log = capture.damage] {
                std::string text;
                if (const std::filesystem::path path = search.kallsyms_of(layout.build_id); !path.empty())
                    log->attempt("the kernel's symbols are skipped", [&] { text = read_text_file(path); });
                return moved_symbols(std::move(text), layout);
            });
    }
}

/// Gives the events that it makes.
std::vector<PerfEvent*> open_hardware_trace(PerfFile& file, const OpenOptions& options,
                                            const std::filesystem::path& folder) {
    if (options.itrace.empty()) return {};
    const auto trace = std::make_shared<pt::HardwareTrace>(file, pt::parse_itrace(options.itrace));
    const pt::Itrace& wanted = trace->itrace;
    if (wanted.instructions && !wanted.is_quick && wanted.unit != pt::Itrace::Unit::Instructions &&
        !trace->clock.is_known)
        throw Error(file.source->name(), std::nullopt,
                    "its hardware trace has no time stamps; give the period in instructions, as in --itrace i1000i",
                    Error::Kind::Request);
    if (!folder.empty()) trace->kernel_core = open_elf(folder / "kcore_dir/kcore");
    file.hardware = trace;
    std::vector<PerfEvent*> events;
    if (wanted.instructions) events.push_back(&trace->instructions);
    if (wanted.branches) events.push_back(&trace->branches);
    return events;
}

/// The file that has the byte at that offset, and the offset in it.
std::pair<const Source*, std::uint64_t> locate(const PerfFile& file, std::uint64_t offset) {
    const Source* source = file.source.get();
    for (const SourcePointer& next : file.thread_files) {
        if (offset < source->size()) break;
        offset -= std::exchange(source, next.get())->size();
    }
    return {source, offset};
}

}  // namespace

Damage PerfFile::damage(Damage::Kind kind, std::uint64_t offset, std::string cause) const {
    const auto [part, own_offset] = locate(*this, offset);
    return {kind, part->name(), own_offset, {}, std::move(cause)};
}

std::string PerfFile::read(std::uint64_t offset, std::uint64_t size) const {
    const auto [part, own_offset] = locate(*this, offset);
    return part->read(own_offset, size);
}

bool is_perf_data(std::string_view start) {
    return start.starts_with("PERFILE2") || start.starts_with("2ELIFREP");
}

void read_perf_data(Capture& capture, const SourcePointer& source, const OpenOptions& options,
                    const std::filesystem::path& folder) {
    auto file = std::make_shared<PerfFile>(PerfFile{.source = source});
    Reader header{source, ByteOrder::Little};
    file->order = header.bytes(8) == "PERFILE2" ? ByteOrder::Little : ByteOrder::Big;
    header.set_order(file->order);
    capture.catalog = Catalog{{file->order}};
    capture.has_periods = true;
    Description description{capture, *file};
    file->is_pipe_form = header.u64() == kPipeHeaderSize;
    if (file->is_pipe_form) {
        file->data_offset = kPipeHeaderSize;
        file->data_size = header.left();
    }
    const bool has_sections = !file->is_pipe_form && read_file_form(capture, *file, description, header);
    const auto needs_formats = [&] {
        return !description.has_formats() &&
               std::ranges::count(file->events, PerfEvent::kTracepoint, &PerfEvent::type) > 0;
    };
    if (!has_sections || description.is_simpleperf() || needs_formats()) scan_records(capture, *file, description);
    if (file->events.empty()) header.fail("the file describes no event");
    if (needs_formats() && !options.formats.empty()) read_formats_folder(capture, options.formats, file->order);
    add_thread_files(capture, *file, folder);
    perf::KernelLayout layout = perf::kernel_layout_of(*file);
    if (layout.has_hardware_trace && options.itrace.empty())
        capture.unread = "its hardware trace is left out; --itrace decodes Intel PT, as in --itrace i10us";
    CodeSearch search = code_search(*file, options);
    if (layout.has_maps || std::ranges::any_of(file->events, &PerfEvent::records_maps))
        parts_of(capture.catalog).code = file->code = std::make_shared<CodeFiles>(std::move(search));
    description.finish(open_hardware_trace(*file, options, folder));
    find_kernel_symbols(capture, *file, std::move(layout), options, folder);
    file->starts_alike = std::ranges::all_of(file->events, [&](const PerfEvent& event) {
        return ((event.sample_type ^ file->events[0].sample_type) &
                (perf::Identifier | perf::Ip | perf::Tid | perf::Time)) == 0;
    });
    if (capture.cpu_count == 0) count_cpus(capture, *file);
    capture.instances[0] = {.layout = {.order = file->order, .long_size = capture.catalog.abi().long_size}};
    capture.perf = std::move(file);
}

}  // namespace traceevt
