// An address alone does not name a process's code, so each frame has a key: the address itself for the kernel, and
// otherwise a file's number and an offset. Those take two quarters of the address space that no machine maps.
#pragma once

#include <deque>
#include <map>
#include <traceevt/catalog.hpp>
#include <unordered_map>

#include "base/lazy.hpp"
#include "names/code_search.hpp"

namespace traceevt {

namespace code_key {

inline constexpr unsigned kOffsetBits = 40;
inline constexpr std::uint64_t kOffsetMask = (std::uint64_t{1} << kOffsetBits) - 1;
inline constexpr std::uint64_t kInFile = std::uint64_t{2} << 62;
inline constexpr std::uint64_t kNowhere = std::uint64_t{1} << 62;

constexpr bool is_in_file(std::uint64_t key) {
    return key >> 62 == 2;
}
/// For an address that is not the kernel's, and in no map.
constexpr std::uint64_t nowhere(std::uint64_t address) {
    return kNowhere | (address & (kNowhere - 1));
}
constexpr bool is_nowhere(std::uint64_t key) {
    return key >> 62 == 1;
}

}  // namespace code_key

/// It is looked for and read when it is first needed. Any threads may use it.
class CodeFile {
public:
    CodeFile(CodeOrigin origin, std::uint64_t first_key, const CodeSearch& search);

    [[nodiscard]] const CodeOrigin& origin() const { return origin_; }
    [[nodiscard]] std::uint64_t key_of(std::uint64_t offset) const { return first_key_ + offset; }
    /// Null if it is not found.
    [[nodiscard]] const ElfFile* elf() const { return found_->code ? &*found_->code : nullptr; }
    /// Its `address` is a key.
    [[nodiscard]] std::optional<Symbol> symbol(std::uint64_t offset) const;
    /// Why a symbol that was asked for is missing. Empty if none is.
    [[nodiscard]] std::string lack() const;

private:
    CodeOrigin origin_;
    std::uint64_t first_key_;
    Lazy<CodeSearch::Found> found_;
    Lazy<CodeSymbols> symbols_;
    mutable std::mutex mutex_;
    mutable std::unordered_map<std::uint64_t, std::string> demangled_;
};

/// All that a recording's processes have mapped. It grows as the recording is read, by any threads.
class CodeFiles {
public:
    explicit CodeFiles(CodeSearch search) : search_(std::move(search)) {}

    /// The same origin gives the same file. Null past the limit.
    const CodeFile* add(const CodeOrigin& origin);
    /// Null unless the key is in a file.
    [[nodiscard]] const CodeFile* file_of(std::uint64_t key) const;

    void note_unnamed_kernel() { lacks_kernel_.store(true, std::memory_order_relaxed); }
    /// What to supply for the names that were asked for in vain. Empty if there are none.
    [[nodiscard]] std::string advice() const;
    [[nodiscard]] const CodeSearch& search() const { return search_; }

private:
    CodeSearch search_;
    mutable std::mutex mutex_;
    std::deque<CodeFile> files_;
    std::map<CodeOrigin, const CodeFile*> known_;
    std::atomic<bool> lacks_kernel_ = false;
};

}  // namespace traceevt
