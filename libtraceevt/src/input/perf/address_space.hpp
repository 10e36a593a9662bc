#pragma once

#include "names/code_files.hpp"

namespace traceevt::perf {

struct Mapping {
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    /// Of `start` in the file.
    std::uint64_t offset = 0;
    /// Null where what was there before is gone.
    const CodeFile* file = nullptr;

    [[nodiscard]] bool holds(std::uint64_t address) const { return address - start < size; }
    [[nodiscard]] std::uint64_t offset_of(std::uint64_t address) const { return address - start + offset; }
};

/// The code that one process, or the kernel, has mapped.
class AddressSpace {
public:
    /// It takes the place of whatever it overlaps.
    void add(const Mapping& mapping);
    [[nodiscard]] bool overlaps(const Mapping& mapping) const;
    /// Null if there is none.
    [[nodiscard]] const Mapping* find(std::uint64_t address) const;
    /// By their last address.
    [[nodiscard]] const std::map<std::uint64_t, Mapping>& mappings() const { return mappings_; }

private:
    std::map<std::uint64_t, Mapping> mappings_;
};

}  // namespace traceevt::perf
