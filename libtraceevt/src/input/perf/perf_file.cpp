#include "input/perf/perf_file.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "input/dat/metadata.hpp"
#include "input/folder.hpp"
#include "input/perf/description.hpp"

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
    perf::RecordReader reader{file, [](const Damage& /*damage*/) {}};
    while (const perf::RawRecord* record = reader.next()) {
        perf::Fields fields;
        if (record->type != perf::Sample || !read_fields(file, *record, fields) || !fields.cpu) continue;
        if (*fields.cpu < limits::kCpus) capture.cpu_count = std::max(capture.cpu_count, *fields.cpu + 1);
    }
}

}  // namespace

bool is_perf_data(std::string_view start) {
    return start.starts_with("PERFILE2") || start.starts_with("2ELIFREP");
}

void read_perf_data(Capture& capture, const SourcePointer& source, const OpenOptions& options) {
    auto file = std::make_shared<PerfFile>(PerfFile{.source = source});
    Reader header{source, ByteOrder::Little};
    file->order = header.bytes(8) == "PERFILE2" ? ByteOrder::Little : ByteOrder::Big;
    header.set_order(file->order);
    capture.catalog = Catalog{{file->order}};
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
    description.finish();
    file->starts_alike = std::ranges::all_of(file->events, [&](const PerfEvent& event) {
        return ((event.sample_type ^ file->events[0].sample_type) &
                (perf::Identifier | perf::Ip | perf::Tid | perf::Time)) == 0;
    });
    if (capture.cpu_count == 0) count_cpus(capture, *file);
    capture.instances[0] = {.layout = {.order = file->order, .long_size = capture.catalog.abi().long_size}};
    capture.perf = std::move(file);
}

}  // namespace traceevt
