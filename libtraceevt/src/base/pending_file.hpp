#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "base/descriptor.hpp"

namespace traceevt {

/// Who may read a new file beside its owner, if the umask lets them.
struct Readers {
    bool everyone = true;
    /// If not everyone may, the group that does.
    std::optional<gid_t> group;
};

struct FileRules {
    /// Without it, a file that exists is an error.
    bool overwrite = false;
    /// A file that is replaced keeps its own.
    Readers readers;
    /// Throws Error for a file that exists and must stay, even with `overwrite`.
    std::function<void(const std::filesystem::path&)> check_replaceable = [](const std::filesystem::path& /*path*/) {};
    /// Hears of each temporary file and new folder before it is made, so that a signal's handler can remove them.
    std::function<void(const std::filesystem::path&)> on_temporary = [](const std::filesystem::path& /*path*/) {};
};

/// An output file that appears under its name only once it is whole. A call that fails throws Error with the name.
///
/// No descriptor is held between calls, so hundreds may be pending, and each call should carry a large piece.
/// A device or a pipe cannot be replaced: it is kept open and written straight away.
class PendingFile {
public:
    PendingFile(const std::filesystem::path& path, const FileRules& rules);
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
    /// What it gets at `commit`. Until then its owner alone can read it, and must be able to write.
    mode_t mode_ = 0;
    std::uint64_t size_ = 0;
    bool overwrite_;
};

}  // namespace traceevt
