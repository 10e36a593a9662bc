// The blocks that describe records. Both versions of trace.dat have them, and so has perf.data.
#pragma once

#include "input/dat/trace_dat.hpp"
#include "input/reader.hpp"

namespace traceevt::dat {

/// Reads from the magic to the page size, sets the reader's byte order, and returns the version's text.
std::string read_file_header(Capture& capture, Reader& reader);
/// Reads header_page and header_event, and makes the catalog for that kernel. It comes before the other blocks.
void read_headers(Capture& capture, Reader& reader);
/// `id` is FtraceFormats or EventFormats.
void read_formats(Capture& capture, Reader& reader, Id id);
/// The bytes of the size that a table's block starts with.
constexpr std::size_t size_word_of(Id id) {
    return id > CommandLines ? 0 : id == CommandLines ? 8 : 4;
}

/// `id` is that of a table: symbols, strings, task names, BTF or modules. When it is first needed, `read` gives
/// its block, which lies at `offset`. `stored` has the same before any unpacking.
void defer_table(Capture& capture, Id id, std::uint64_t offset,
                 std::function<std::string(const Decompressor::Follower&)> read,
                 const std::function<std::string()>& stored);
/// All blocks in a row, as version 6 has them.
void read_blocks(Capture& capture, Reader& reader, Id last);

/// Takes in an option that does not point into the file. `instance` is the one whose statistics are being listed.
void read_option(Capture& capture, std::uint16_t id, Reader payload, std::string& instance);
/// Sorts each instance's CPUs, and checks that their data neither overlaps nor leaves sub-buffers out.
void check_cpu_data(Capture& capture);
/// Logs it as damage if anything follows the last byte that the recording accounts for.
void check_end(Capture& capture, const Source& source, std::uint64_t end);

void read_version6(Capture& capture, Reader& reader);
void read_version7(Capture& capture, Reader& reader);

}  // namespace traceevt::dat
