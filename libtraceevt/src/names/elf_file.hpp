#pragma once

#include <filesystem>
#include <optional>

#include "names/code_symbols.hpp"

namespace traceevt {

/// What is needed to tell whether an ELF file is the right one, and where its code lies.
struct ElfFile {
    struct Segment {
        std::uint64_t address;
        std::uint64_t offset;
        std::uint64_t size;
    };

    std::filesystem::path path;
    std::uint64_t inode = 0;
    /// In hexadecimal. Empty if it has none.
    std::string build_id;
    /// The name of its file of debug information, if it gives one.
    std::string debug_link;
    std::vector<Segment> segments;
};

/// Nothing unless it is a regular file, and ELF. Throws Error if libelf is not there.
std::optional<ElfFile> open_elf(const std::filesystem::path& path);
/// Those of `code`, and those of `debug` if that is not null.
CodeSymbols symbols_of(const ElfFile& code, const ElfFile* debug);

}  // namespace traceevt
