// The file system, with failures as Error.
#pragma once

#include <filesystem>
#include <vector>

namespace traceevt {

bool is_folder(const std::filesystem::path& path);
bool is_file(const std::filesystem::path& path);
/// By name.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);
/// With CRLF made LF. Empty if there is no such file.
std::string text_if_there(const std::filesystem::path& path);

}  // namespace traceevt
