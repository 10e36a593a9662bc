#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <set>

#include "base/pending_file.hpp"

namespace traceevt {

/// The files that a capture was read from. Output must neither replace one, nor show it to more people.
class InputFiles {
public:
    void add(const struct stat& status);
    /// A file that is not there is left out.
    void add(const std::filesystem::path& path);

    /// A whole file, unpacked if need be. Throws Error.
    std::string read(const std::filesystem::path& path);
    /// With CRLF made LF. Empty if there is no such file.
    std::string text_if_there(const std::filesystem::path& path);

    /// Throws Error if that is one of the files.
    void refuse_as_output(const std::filesystem::path& path) const;
    /// Those who can read all of the files.
    [[nodiscard]] Readers readers() const { return readers_; }

private:
    std::set<std::pair<dev_t, ino_t>> identities_;
    Readers readers_;
};

}  // namespace traceevt
