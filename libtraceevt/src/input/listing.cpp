#include "input/listing.hpp"

#include <algorithm>
#include <traceevt/error.hpp>

namespace traceevt {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    try {
        std::vector<fs::path> entries{fs::directory_iterator{folder}, fs::directory_iterator{}};
        std::ranges::sort(entries, {}, &fs::path::native);
        return entries;
    } catch (const fs::filesystem_error& error) {
        throw Error(folder, std::nullopt, "cannot list: " + error.code().message());
    }
}

std::optional<fs::path> plain_or_packed(const fs::path& path) {
    for (const char* suffix : {"", ".gz", ".zst", ".xz"}) {
        if (fs::path candidate = path.native() + suffix; is_file(candidate)) return candidate;
    }
    return std::nullopt;
}

}  // namespace traceevt
