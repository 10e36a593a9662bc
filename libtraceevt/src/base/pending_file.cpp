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
    throw Error(name, std::nullopt, "the file exists (--force replaces it)", Error::Kind::Output);
}

[[noreturn]] void fail_to_create(const std::string& name) {
    throw Error(name, std::nullopt, "cannot create: " + std::generic_category().message(errno), Error::Kind::Output);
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

/// Gives a new file the owner and group of the one that it replaces, as far as we may, and returns the mode for it.
mode_t take_over_from(const struct stat& old, int number) {
    const bool has_group =
        fchown(number, old.st_uid, old.st_gid) == 0 || fchown(number, static_cast<uid_t>(-1), old.st_gid) == 0;
    return old.st_mode & (has_group ? 0777U : 0707U);
}

/// The umask can be read only by changing it, which other threads would feel. A file that is made shows it too.
mode_t usual_mode(const std::filesystem::path& unused_name) {
    const int number = open(unused_name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    struct stat made{};
    if (number < 0) return 0;
    fstat(number, &made);
    close(number);
    unlink(unused_name.c_str());
    return made.st_mode & 0777U;
}

mode_t mode_for(const Readers& readers, mode_t usual, int number) {
    struct stat made{};
    if (readers.everyone) return usual;
    return usual & (fstat(number, &made) == 0 && readers.group == made.st_gid ? 0740U : 0700U);
}

}  // namespace

PendingFile::PendingFile(const std::filesystem::path& path, const FileRules& rules)
    : name_(path.string()), target_(path), overwrite_(rules.overwrite) {
    struct stat existing{};
    const bool exists = stat(path.c_str(), &existing) == 0;
    if (exists) {
        rules.check_replaceable(path);
        if (links_to_standard_output(path, existing)) {
            direct_.emplace(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), name_, Error::Kind::Output);
            return;
        }
        if (!S_ISREG(existing.st_mode)) {
            direct_.emplace(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY), name_, Error::Kind::Output);
            return;
        }
        if (!overwrite_) refuse_to_replace(name_);
        // A link stays a link: the file behind it is replaced.
        std::error_code fault;
        if (auto resolved = std::filesystem::canonical(path, fault); !fault) target_ = std::move(resolved);
    } else if (errno != ENOENT || path.empty()) {
        fail_to_create(name_);
    }

    std::random_device random;
    std::filesystem::path temporary =
        target_.parent_path() / fmt::format(".traceevt-{:08x}{:08x}.part", random(), random());
    rules.on_temporary(temporary);
    const mode_t usual = exists ? 0 : usual_mode(temporary);
    const int number = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (number < 0) fail_to_create(name_);
    mode_ = exists ? take_over_from(existing, number) : mode_for(rules.readers, usual, number);
    close(number);
    temporary_ = std::move(temporary);
}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : name_(std::move(other.name_)),
      target_(std::move(other.target_)),
      temporary_(std::exchange(other.temporary_, {})),
      direct_(std::move(other.direct_)),
      mode_(other.mode_),
      size_(other.size_),
      overwrite_(other.overwrite_) {}

PendingFile::~PendingFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

Descriptor PendingFile::reopen() const {
    return {open(temporary_.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW), name_, Error::Kind::Output};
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
    // Some file systems have no modes, and there the file is as all others.
    chmod(from, mode_);
    if ((overwrite_ ? std::rename(from, target_.c_str()) : rename_to_new_name(from, target_.c_str())) != 0) {
        if (errno == EEXIST) refuse_to_replace(name_);
        fail_to_create(name_);
    }
    temporary_.clear();
}

}  // namespace traceevt
