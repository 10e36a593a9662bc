#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "base/descriptor.hpp"

namespace traceevt {

/// An output file that appears under its name only once it is whole. A call that fails throws Error with the name.
///
/// No descriptor is held between calls, so hundreds may be pending, and each call should carry a large piece.
/// A device or a pipe cannot be replaced: it is kept open and written straight away.
class PendingFile {
public:
    /// Without `overwrite`, a file of this name is an error, now and at `commit`.
    PendingFile(const std::filesystem::path& path, bool overwrite);
    PendingFile(PendingFile&& other) noexcept;
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    /// Removes what was written, unless it was committed.
    ~PendingFile();

    void append(std::string_view bytes);
    /// Replaces bytes that were appended before. A pipe cannot do this.
    void write_at(std::uint64_t offset, std::string_view bytes);
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// True for a device or a pipe.
    [[nodiscard]] bool is_direct() const { return direct_.has_value(); }

    void commit();

private:
    [[nodiscard]] Descriptor reopen() const;

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;  ///< Empty when there is nothing to remove.
    std::optional<Descriptor> direct_;
    std::uint64_t size_ = 0;
    bool overwrite_;
};

}  // namespace traceevt
