#include "names/code_search.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "base/strings.hpp"

namespace traceevt {
namespace {

namespace fs = std::filesystem;

/// Older versions of perf fill every id up to 20 bytes with zeros, and none stores more.
bool same_build(std::string one, std::string other) {
    if (one.empty() || other.empty()) return false;
    for (std::string* id : {&one, &other}) id->resize(40, '0');
    return one == other;
}

fs::path by_build_id(const fs::path& folder, const std::string& id, const char* suffix = "") {
    return folder / ".build-id" / id.substr(0, 2) / (id.substr(2) + suffix);
}

/// `..` in a recorded path does not lead out of the root.
fs::path under(const fs::path& root, const fs::path& path) {
    return root / ("/" / path).lexically_normal().relative_path();
}

/// This file is a row of ELF notes, in the machine's own byte order.
bool is_running_kernel(const std::string& build_id) {
    std::ifstream notes{"/sys/kernel/notes", std::ios::binary};
    const std::string text = in_hex(std::string{std::istreambuf_iterator<char>{notes}, {}});
    return text.contains(in_hex("GNU") + "00" + build_id);
}

}  // namespace

CodeSearch::Found CodeSearch::code_of(const CodeOrigin& origin) const {
    const std::string& id = origin.build_id;
    std::vector<fs::path> places;
    for (const fs::path& folder : {cache, symfs.empty() ? symfs : symfs / ".debug"}) {
        if (folder.empty() || id.empty()) continue;
        for (const char* name : {"/elf", "/vdso", ""}) places.push_back(by_build_id(folder, id, name));
    }
    if (!symfs.empty()) places.push_back(under(symfs, origin.path));
    if (!symfs.empty()) places.push_back(symfs / fs::path{origin.path}.filename());
    const std::size_t vouched_for = places.size();
    if (origin.path.starts_with('/')) places.emplace_back(origin.path);
    Found found{.cause = "is not found"};
    for (std::size_t i = 0; i < places.size(); ++i) {
        std::optional<ElfFile> file = open_elf(places[i]);
        if (!file) continue;
        const bool is_same_file = may_be_of_this_host && (origin.inode == 0 || origin.inode == file->inode);
        if (id.empty() ? i < vouched_for || is_same_file : same_build(id, file->build_id)) return {std::move(file)};
        found.cause = id.empty() ? "has no recorded build id to check it by" : "has another build id than was recorded";
    }
    return found;
}

std::optional<ElfFile> CodeSearch::debug_file_of(const ElfFile& code, const fs::path& recorded) const {
    if (code.build_id.empty()) return std::nullopt;
    std::vector<fs::path> places{by_build_id(cache, code.build_id, "/debug")};
    for (const fs::path& root : {symfs, fs::path{"/"}}) {
        if (root.empty()) continue;
        const fs::path store = root / "usr/lib/debug";
        const fs::path folder = recorded.parent_path();
        const fs::path link = fs::path{code.debug_link}.filename();
        places.insert(places.end(), {by_build_id(store, code.build_id, ".debug"), under(root, folder) / link,
                                     under(root, folder) / ".debug" / link, under(store, folder) / link,
                                     under(store, recorded), under(store, recorded.string() + ".debug")});
    }
    for (const fs::path& place : places) {
        if (std::optional<ElfFile> file = open_elf(place); file && file->build_id == code.build_id) return file;
    }
    return std::nullopt;
}

fs::path CodeSearch::perf_map_of(const CodeOrigin& origin) const {
    std::error_code ignored;
    for (const fs::path& place : {under(symfs, origin.path), symfs / fs::path{origin.path}.filename()}) {
        if (!symfs.empty() && fs::is_regular_file(place, ignored)) return place;
    }
    // Anyone can put a file into /tmp.
    struct stat status{};
    const bool is_trusted = lstat(origin.path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
                            (status.st_uid == 0 || status.st_uid == geteuid());
    return may_be_of_this_host && is_trusted ? origin.path : "";
}

fs::path CodeSearch::kallsyms_of(const std::string& build_id) const {
    if (build_id.empty()) return {};
    std::error_code ignored;
    for (const fs::path& folder : {cache, symfs.empty() ? symfs : symfs / ".debug"}) {
        fs::path place = by_build_id(folder, build_id, "/kallsyms");
        if (!folder.empty() && fs::is_regular_file(place, ignored)) return place;
    }
    return is_running_kernel(build_id) ? "/proc/kallsyms" : "";
}

}  // namespace traceevt
