#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace traceevt {

/// The functions of one file of code, by their offsets in it.
class CodeSymbols {
public:
    struct Entry {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        std::string name;
        /// Of several names for one start, the highest rank is kept, and of those the first.
        std::uint32_t rank = 0;
    };

    CodeSymbols() = default;
    explicit CodeSymbols(std::vector<Entry> entries);
    /// The lines `START SIZE NAME` that a JIT compiler writes. Offsets count from `base`.
    static CodeSymbols of_perf_map(std::string_view text, std::uint64_t base);

    /// Null if the offset is in none.
    [[nodiscard]] const Entry* find(std::uint64_t offset) const;

private:
    std::vector<Entry> entries_;
};

/// A C++ function's name as its source has it. Any other stays as it is.
std::string demangled(const std::string& name);

}  // namespace traceevt
