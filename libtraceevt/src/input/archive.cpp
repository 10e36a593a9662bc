#include "input/archive.hpp"

#include <fmt/format.h>

#include <set>

#include "base/escape.hpp"
#include "base/limits.hpp"
#include "input/dat/trace_dat.hpp"
#include "input/kernel_facts.hpp"
#include "input/perf/perf_file.hpp"
#include "input/spool.hpp"
#include "input/unpacked_archive.hpp"

namespace traceevt {
namespace {

/// The folders that may be a copy of tracefs, or one that perf wrote, outer ones first.
std::set<std::filesystem::path> trace_folders(const std::vector<std::filesystem::path>& members) {
    std::set<std::filesystem::path> folders;
    for (const std::filesystem::path& member : members) {
        std::filesystem::path folder;
        for (const std::filesystem::path& part : member.parent_path()) {
            if (part == "per_cpu" || part == "traces" || part == "kcore_dir") folders.insert(folder);
            folder /= part;
        }
        if (member.filename() == "data.0") folders.insert(folder);
    }
    return folders;
}

class TraceFinder {
public:
    TraceFinder(const Capture& outer, const UnpackedArchive& archive, const OpenMember& open_member)
        : outer_(&outer), archive_(&archive), open_member_(&open_member) {}

    Capture find() {
        for (const std::filesystem::path& folder : trace_folders(archive_->members())) attempt(folder, false);
        for (const std::filesystem::path& member : archive_->members()) attempt(member, true);
        if (found_.size() > 1) refuse_several();
        if (found_.empty()) throw Error(outer_->name, std::nullopt, "the archive holds no trace");
        if (!first_) std::rethrow_exception(fault_);
        Capture& capture = *first_;
        if (!folders_.empty()) move_sources(capture);
        capture.damage->rename([&](const std::string& file) { return renamed(file); });
        for (const Damage& damage : outer_->damage->entries()) capture.damage->add(damage);
        capture.files = outer_->files;
        return std::move(capture);
    }

private:
    [[nodiscard]] std::string name_of(const std::filesystem::path& member) const {
        return member.empty() ? outer_->name : outer_->name + '/' + member.string();
    }
    [[nodiscard]] std::string renamed(const std::string& path) const {
        const std::string& folder = archive_->folder().native();
        return path.starts_with(folder) ? outer_->name + path.substr(folder.size()) : path;
    }

    void attempt(const std::filesystem::path& member, bool is_file) {
        if (std::ranges::any_of(folders_, [&](const auto& folder) { return lies_in(member, folder); })) return;
        const std::filesystem::path path = archive_->folder() / member;
        try {
            Capture capture = (*open_member_)(path, name_of(member));
            if (found_.empty()) first_ = std::move(capture);
            if (!is_file) folders_.push_back(member);
        } catch (const Error& error) {
            // A trace that does not open still counts, so that another is not taken for it.
            const std::string start =
                is_file && std::filesystem::exists(path) ? path_source(path)->read(0, kSniffSize) : "";
            if (!start.starts_with(dat::kMagic) && !is_perf_data(start) && archive_->members().size() > 1) return;
            fault_ = std::make_exception_ptr(Error(renamed(error.file()), error.offset(), error.cause(), error.kind()));
        }
        found_.push_back(member);
    }

    [[noreturn]] void refuse_several() const {
        constexpr std::size_t kMostListed = 20;
        std::string text =
            fmt::format("the archive holds {} traces; save it if it is piped, and name one:", found_.size());
        for (const auto& member : std::span{found_}.first(std::min(found_.size(), kMostListed)))
            text += "\n  " + printable(name_of(member));
        throw Error(outer_->name, std::nullopt, found_.size() > kMostListed ? text + "\n  ..." : text);
    }

    /// Into one file that has no name, so that nothing is left behind however the program ends.
    void move_sources(Capture& capture) const {
        const auto file = std::make_shared<Descriptor>(Descriptor::temporary());
        std::uint64_t used = 0;
        const auto move = [&](SourcePointer& source, std::uint64_t size) {
            for (std::uint64_t done = 0; done < size; done += limits::kMiB)
                file->write(source->read(done, limits::kMiB));
            source = part_source(file, renamed(source->name()), std::exchange(used, used + size), size);
        };
        for (Instance& instance : capture.instances) {
            for (CpuData& data : instance.cpus) move(data.source, data.size);
        }
        if (!capture.perf) return settle_kernel_facts(capture);
        move(capture.perf->source, capture.perf->source->size());
        for (SourcePointer& source : capture.perf->thread_files) move(source, source->size());
    }

    const Capture* outer_;
    const UnpackedArchive* archive_;
    const OpenMember* open_member_;
    std::vector<std::filesystem::path> found_;
    std::vector<std::filesystem::path> folders_;
    std::optional<Capture> first_;
    std::exception_ptr fault_;
};

}  // namespace

Capture open_in_archive(const Capture& outer, const Source& source, const std::filesystem::path& member,
                        const OpenMember& open_member) {
    const UnpackedArchive archive{source, member, *outer.damage};
    if (archive.members().empty() && !member.empty())
        throw Error(outer.name, std::nullopt, fmt::format("the archive has no '{}'", member.string()));
    return TraceFinder{outer, archive, open_member}.find();
}

}  // namespace traceevt
