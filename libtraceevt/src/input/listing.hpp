// The file system, with failures as Error.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace traceevt {

bool is_folder(const std::filesystem::path& path);
bool is_file(const std::filesystem::path& path);
/// By name.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);
/// The file of that name or, failing that, the one that gzip, zstd or xz made of it.
std::optional<std::filesystem::path> plain_or_packed(const std::filesystem::path& path);

}  // namespace traceevt
