// Where the files are that a recording's processes had mapped. Only this machine's own files are looked at.
#pragma once

#include <compare>

#include "names/elf_file.hpp"

namespace traceevt {

/// What a recording says of a piece of code.
struct CodeOrigin {
    enum class Kind : std::uint8_t {
        Elf,
        /// Anonymous memory. `path` is the map that a JIT compiler may have written.
        Jit,
        /// One function that the kernel made, such as a BPF program. `path` is its name.
        Function,
    };

    Kind kind = Kind::Elf;
    std::string path;
    /// In hexadecimal. Empty if none was recorded.
    std::string build_id;
    /// 0 if none was recorded.
    std::uint64_t inode = 0;
    /// Of Jit: the address from which offsets count.
    std::uint64_t base = 0;

    auto operator<=>(const CodeOrigin&) const = default;
};

struct CodeSearch {
    /// The root of a copy of the recorded machine's files. Empty for none.
    std::filesystem::path symfs;
    /// perf's build-id cache.
    std::filesystem::path cache;
    /// False if the recording names another host.
    bool may_be_of_this_host = true;

    struct Found {
        std::optional<ElfFile> code;
        /// Why there is none, after the file's name.
        std::string cause;
    };
    [[nodiscard]] Found code_of(const CodeOrigin& origin) const;
    [[nodiscard]] std::optional<ElfFile> debug_file_of(const ElfFile& code,
                                                       const std::filesystem::path& recorded) const;
    /// Empty if there is none.
    [[nodiscard]] std::filesystem::path perf_map_of(const CodeOrigin& origin) const;
    /// The kallsyms of the kernel that has this build id. Empty if there is none.
    [[nodiscard]] std::filesystem::path kallsyms_of(const std::string& build_id) const;
};

}  // namespace traceevt
