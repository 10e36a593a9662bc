// The parts of a trace.dat that are the same bytes in both versions.
#pragma once

#include "input/dat/trace_dat.hpp"
#include "output/encoder.hpp"
#include "output/tables.hpp"

namespace traceevt {

/// The blocks that every file has, in the order of version 6.
inline constexpr std::array kMetadataBlocks{dat::Headers,  dat::FtraceFormats, dat::EventFormats,
                                            dat::Kallsyms, dat::PrintkFormats, dat::CommandLines};

Encoder file_header(unsigned version, const kbuf::Layout& layout);
/// One of those, BTF or the modules. The last two are empty if there are none.
std::string metadata_block(dat::Id id, const Capture& capture, const Tables& tables, const kbuf::Layout& layout);
/// The options that hold no offset in the file, but for the CPU count and the clock.
Encoder carried_options(const Plan& plan);
/// The top instance's clock in brackets, among the others that its kernel had if those are known.
std::string clock_listing(const Capture& capture);

}  // namespace traceevt
