#include "input/listing.hpp"

#include <algorithm>
#include <traceevt/error.hpp>

#include "base/strings.hpp"
#include "input/source.hpp"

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

std::string text_if_there(const fs::path& path) {
    std::string text = is_file(path) ? without_carriage_returns(read_text_file(path)) : "";
    return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

}  // namespace traceevt
