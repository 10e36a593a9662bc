#include "input/input_files.hpp"

#include "base/strings.hpp"
#include "input/listing.hpp"
#include "input/spool.hpp"

namespace traceevt {

void InputFiles::add(const struct stat& status) {
    if (S_ISREG(status.st_mode)) identities_.emplace(status.st_dev, status.st_ino);
    const mode_t mode = S_ISDIR(status.st_mode) ? status.st_mode << 2 : status.st_mode;  // To search is to read.
    if ((mode & S_IROTH) != 0) return;
    const bool same_group = readers_.everyone || readers_.group == status.st_gid;
    readers_ = {.everyone = false,
                .group = (mode & S_IRGRP) != 0 && same_group ? std::optional{status.st_gid} : std::nullopt};
}

void InputFiles::add(const std::filesystem::path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) == 0) add(status);
}

std::string InputFiles::read(const std::filesystem::path& path) {
    add(path);
    std::string bytes = read_text_file(path);
    return is_compressed(bytes) ? unpacked(path, bytes) : bytes;
}

std::string InputFiles::text_if_there(const std::filesystem::path& path) {
    const std::optional<std::filesystem::path> found = plain_or_packed(path);
    const std::string text = found ? without_carriage_returns(read(*found)) : "";
    return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

void InputFiles::refuse_as_output(const std::filesystem::path& path) const {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !identities_.contains({status.st_dev, status.st_ino})) return;
    throw Error(path, std::nullopt, "this is the input, or a part of it, which even --force does not replace");
}

}  // namespace traceevt
