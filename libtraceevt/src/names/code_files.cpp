#include "names/code_files.hpp"

#include <fmt/core.h>

#include <fstream>
#include <traceevt/error.hpp>
#include <traceevt/text.hpp>

#include "base/limits.hpp"

namespace traceevt {

CodeFile::CodeFile(CodeOrigin origin, std::uint64_t first_key, const CodeSearch& search)
    : origin_(std::move(origin)), first_key_(first_key) {
    found_.reset([this, &search]() -> CodeSearch::Found {
        try {
            return origin_.kind == CodeOrigin::Kind::Elf ? search.code_of(origin_) : CodeSearch::Found{};
        } catch (const Error& error) {
            return {.cause = "cannot be read, since " + error.cause()};
        }
    });
    symbols_.reset([this, &search] {
        if (origin_.kind == CodeOrigin::Kind::Function) return CodeSymbols{{{0, UINT64_MAX, origin_.path}}};
        if (origin_.kind == CodeOrigin::Kind::Jit) {
            std::ifstream map{search.perf_map_of(origin_)};
            return CodeSymbols::of_perf_map(std::string{std::istreambuf_iterator<char>{map}, {}}, origin_.base);
        }
        if (elf() == nullptr) return CodeSymbols{};
        const std::optional<ElfFile> debug = search.debug_file_of(*elf(), origin_.path);
        return symbols_of(*elf(), debug ? &*debug : nullptr);
    });
}

std::optional<Symbol> CodeFile::symbol(std::uint64_t offset) const {
    const CodeSymbols::Entry* entry = symbols_->find(offset);
    if (entry == nullptr) return std::nullopt;
    const std::scoped_lock lock{mutex_};
    const auto [name, is_new] = demangled_.try_emplace(entry->start);
    if (is_new) name->second = demangled(entry->name).substr(0, limits::kFunctionName);
    return Symbol{.name = name->second, .address = key_of(entry->start), .size = entry->end - entry->start};
}

std::string CodeFile::lack() const {
    // No file is to be had for such maps as [vsyscall].
    const bool can_exist = origin_.path.starts_with('/') || !origin_.build_id.empty();
    return symbols_.is_made() && can_exist ? found_->cause : "";
}

const CodeFile* CodeFiles::add(const CodeOrigin& origin) {
    const std::scoped_lock lock{mutex_};
    if (const auto found = known_.find(origin); found != known_.end()) return found->second;
    if (files_.size() == limits::kCodeFiles) return nullptr;
    const std::uint64_t first_key = code_key::kInFile | std::uint64_t{files_.size()} << code_key::kOffsetBits;
    return known_[origin] = &files_.emplace_back(origin, first_key, search_);
}

const CodeFile* CodeFiles::file_of(std::uint64_t key) const {
    if (!code_key::is_in_file(key)) return nullptr;
    const auto number = static_cast<std::size_t>((key - code_key::kInFile) >> code_key::kOffsetBits);
    const std::scoped_lock lock{mutex_};
    return number < files_.size() ? &files_[number] : nullptr;
}

std::string CodeFiles::advice() const {
    const std::scoped_lock lock{mutex_};
    std::map<std::string_view, std::string> lacks;
    for (const CodeFile& file : files_) {
        if (std::string lack = file.lack(); !lack.empty()) lacks[file.origin().path] = std::move(lack);
    }
    std::string text = lacks_kernel_ ? "for the kernel's, give --kallsyms with a copy of its /proc/kallsyms" : "";
    if (!lacks.empty()) {
        text += fmt::format(
            "{}{} {}{}: give --symfs with a copy of the machine's files, or unpack `perf archive` into ~/.debug",
            text.empty() ? "" : "; ", printable(lacks.begin()->first), lacks.begin()->second,
            lacks.size() == 1 ? "" : fmt::format(", and {} more files are lacking", lacks.size() - 1));
    }
    return text.empty() ? "" : "some functions have no names; " + text;
}

}  // namespace traceevt
