#pragma once

#include <vector>

#include "input/damage_log.hpp"
#include "input/source.hpp"

namespace traceevt {

/// Whether a file that starts so is a zip or a tar, or is packed in a way that only libarchive reads.
bool is_archive(std::string_view start);

/// The plain files of an archive, in a private temporary folder that goes when this does.
class UnpackedArchive {
public:
    /// With `only`, just that file or folder. Throws Error.
    UnpackedArchive(const Source& source, const std::filesystem::path& only, DamageLog& damage);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path; }
    /// Relative to the folder, and in order.
    [[nodiscard]] const std::vector<std::filesystem::path>& members() const { return members_; }

private:
    struct TemporaryFolder {
        TemporaryFolder();
        TemporaryFolder(const TemporaryFolder&) = delete;
        TemporaryFolder& operator=(const TemporaryFolder&) = delete;
        ~TemporaryFolder();

        std::filesystem::path path;
    };

    TemporaryFolder folder_;
    std::vector<std::filesystem::path> members_;
};

/// Whether a path is `folder`, or lies in it.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace traceevt
