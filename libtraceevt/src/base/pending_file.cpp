#include "base/pending_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <random>
#include <traceevt/error.hpp>

namespace traceevt {
namespace {

[[noreturn]] void refuse_to_replace(const std::string& name) {
    throw Error(name, std::nullopt, "the file exists (--force replaces it)");
}

[[noreturn]] void fail_to_create(const std::string& name) {
    throw Error(name, std::nullopt, "cannot create: " + std::generic_category().message(errno));
}

/// /dev/stdout is a link to whatever the shell opened, which may be a regular file.
bool links_to_standard_output(const std::filesystem::path& path, const struct stat& file) {
    struct stat output{};
    std::error_code ignored;
    return std::filesystem::is_symlink(path, ignored) && fstat(STDOUT_FILENO, &output) == 0 &&
           output.st_dev == file.st_dev && output.st_ino == file.st_ino;
}

/// Like rename(2), but fails with EEXIST where that would replace a file.
int rename_to_new_name(const char* from, const char* to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return 0;
    // Network file systems do not know the flag.
    if ((errno != EINVAL && errno != ENOSYS) || link(from, to) != 0) return -1;
    unlink(from);
    return 0;
}

}  // namespace

PendingFile::PendingFile(const std::filesystem::path& path, bool overwrite)
    : name_(path.string()), target_(path), overwrite_(overwrite) {
    struct stat existing{};
    if (stat(path.c_str(), &existing) == 0) {
        if (links_to_standard_output(path, existing)) {
            direct_.emplace(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), name_);
            return;
        }
        if (!S_ISREG(existing.st_mode)) {
            direct_.emplace(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY), name_);
            return;
        }
        if (!overwrite) refuse_to_replace(name_);
        // A link stays a link: the file behind it is replaced.
        std::error_code fault;
        if (auto resolved = std::filesystem::canonical(path, fault); !fault) target_ = std::move(resolved);
    } else if (errno != ENOENT || path.empty()) {
        fail_to_create(name_);
    }

    // mkstemp would ignore the umask and keep the file from everyone else.
    std::random_device random;
    std::filesystem::path temporary =
        target_.parent_path() / fmt::format(".traceevt-{:08x}{:08x}.part", random(), random());
    const int number = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (number < 0) fail_to_create(name_);
    close(number);
    temporary_ = std::move(temporary);
}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : name_(std::move(other.name_)),
      target_(std::move(other.target_)),
      temporary_(std::exchange(other.temporary_, {})),
      direct_(std::move(other.direct_)),
      size_(other.size_),
      overwrite_(other.overwrite_) {}

PendingFile::~PendingFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

Descriptor PendingFile::reopen() const {
    return {open(temporary_.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW), name_};
}

void PendingFile::append(std::string_view bytes) {
    if (direct_) {
        direct_->write(bytes);
    } else {
        reopen().write_at(size_, bytes);
    }
    size_ += bytes.size();
}

void PendingFile::write_at(std::uint64_t offset, std::string_view bytes) {
    if (direct_) {
        direct_->write_at(offset, bytes);
    } else {
        reopen().write_at(offset, bytes);
    }
}

void PendingFile::commit() {
    if (temporary_.empty()) return;
    const char* from = temporary_.c_str();
    if ((overwrite_ ? std::rename(from, target_.c_str()) : rename_to_new_name(from, target_.c_str())) != 0) {
        if (errno == EEXIST) refuse_to_replace(name_);
        fail_to_create(name_);
    }
    temporary_.clear();
}

}  // namespace traceevt
