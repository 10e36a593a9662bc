#include "input/unpacked_archive.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <clocale>
#include <set>

#include "base/lazy_library.hpp"
#include "base/limits.hpp"

#ifdef TRACEEVT_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

namespace traceevt {

namespace fs = std::filesystem;

bool is_archive(std::string_view start) {
    const bool is_tar = start.size() > 262 && start.substr(257).starts_with("ustar");
    const bool is_bzip2 =
        start.starts_with("BZh") && start.substr(std::min<std::size_t>(4, start.size())).starts_with("1AY&SY");
    return is_tar || is_bzip2 || start.starts_with("PK\x03\x04") || start.starts_with("PK\x05\x06") ||
           start.starts_with("\x04\x22\x4d\x18");
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

UnpackedArchive::TemporaryFolder::TemporaryFolder() {
    std::string name = Descriptor::temporary_folder() / "traceevt-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw Error(name, std::nullopt,
                    "cannot make a temporary folder (see TMPDIR): " + std::generic_category().message(errno));
    path = name;
}

UnpackedArchive::TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
}

#ifdef TRACEEVT_HAS_LIBARCHIVE

namespace {

struct LibArchive : LazyLibrary {
    LibArchive() : LazyLibrary("libarchive.so.13", "reading an archive") {}

    TRACEEVT_LAZY_CALL(archive_read_new);
    TRACEEVT_LAZY_CALL(archive_read_free);
    TRACEEVT_LAZY_CALL(archive_read_support_filter_bzip2);
    TRACEEVT_LAZY_CALL(archive_read_support_filter_lz4);
    TRACEEVT_LAZY_CALL(archive_read_support_format_tar);
    TRACEEVT_LAZY_CALL(archive_read_support_format_zip);
    TRACEEVT_LAZY_CALL(archive_read_support_format_raw);
    TRACEEVT_LAZY_CALL(archive_read_set_seek_callback);
    TRACEEVT_LAZY_CALL(archive_read_open);
    TRACEEVT_LAZY_CALL(archive_read_next_header);
    TRACEEVT_LAZY_CALL(archive_read_data);
    TRACEEVT_LAZY_CALL(archive_error_string);
    TRACEEVT_LAZY_CALL(archive_entry_pathname);
    TRACEEVT_LAZY_CALL(archive_entry_hardlink);
    TRACEEVT_LAZY_CALL(archive_entry_filetype);
    TRACEEVT_LAZY_CALL(archive_entry_size);
};

/// Without a root or a step upwards, so that it cannot lead out of the folder.
fs::path confined(const char* name) {
    fs::path path;
    for (const fs::path& part : fs::path{name == nullptr ? "unnamed" : name}.relative_path()) {
        if (part != "." && part != ".." && !part.empty()) path /= part;
    }
    return path;
}

class ArchiveReader {
public:
    explicit ArchiveReader(const Source& source) : source_(&source) {
        if (!archive_) throw std::bad_alloc{};
        for (const auto support : {lib_.archive_read_support_filter_bzip2, lib_.archive_read_support_filter_lz4,
                                   lib_.archive_read_support_format_tar, lib_.archive_read_support_format_zip,
                                   lib_.archive_read_support_format_raw})
            support(archive_.get());
        lib_.archive_read_set_seek_callback(archive_.get(), seek);
        if (lib_.archive_read_open(archive_.get(), this, nullptr, read, nullptr) != ARCHIVE_OK) fail();
    }

    /// The next plain file or hard link. Symbolic links and devices are passed over.
    std::optional<fs::path> next() {
        for (;;) {
            const int status = lib_.archive_read_next_header(archive_.get(), &entry_);
            if (status == ARCHIVE_EOF) return std::nullopt;
            if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
            if (++entries_ > limits::kArchiveMembers)
                refuse(fmt::format("has more than the limit of {} members", limits::kArchiveMembers));
            if (lib_.archive_entry_filetype(entry_) == AE_IFREG || lib_.archive_entry_hardlink(entry_) != nullptr)
                return confined(lib_.archive_entry_pathname(entry_));
        }
    }

    /// False if there is no such place, as when a file has the name of its folder.
    bool unpack(const fs::path& folder, const fs::path& member) {
        std::error_code fault;
        fs::create_directories((folder / member).parent_path(), fault);
        if (!fault) fs::remove(folder / member, fault);
        if (const char* target = lib_.archive_entry_hardlink(entry_); target != nullptr && !fault) {
            fs::create_hard_link(folder / confined(target), folder / member, fault);
            return !fault;
        }
        if (fault) return false;
        require_room(static_cast<std::uint64_t>(std::max<la_int64_t>(0, lib_.archive_entry_size(entry_))));
        const Descriptor file{open((folder / member).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600),
                              "a temporary file in " + folder.parent_path().string() + " (see TMPDIR)"};
        while (const la_ssize_t size = lib_.archive_read_data(archive_.get(), output_.data(), output_.size())) {
            if (size < 0) fail();
            require_room(static_cast<std::uint64_t>(size));
            unpacked_ += static_cast<std::uint64_t>(size);
            file.write({output_.data(), static_cast<std::size_t>(size)});
        }
        return true;
    }

private:
    static const LibArchive& library() {
        static const LibArchive loaded;
        return loaded;
    }
    static la_ssize_t read(archive* /*archive*/, void* data, const void** bytes) noexcept {
        auto& self = *static_cast<ArchiveReader*>(data);
        try {
            const std::size_t size = self.source_->read_at(self.position_, self.input_);
            self.position_ += size;
            *bytes = self.input_.data();
            return static_cast<la_ssize_t>(size);
        } catch (const Error&) {
            return ARCHIVE_FATAL;
        }
    }
    static la_int64_t seek(archive* /*archive*/, void* data, la_int64_t offset, int whence) noexcept {
        auto& self = *static_cast<ArchiveReader*>(data);
        const std::uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.position_ : self.source_->size();
        const auto place = static_cast<la_int64_t>(base + static_cast<std::uint64_t>(offset));
        if (place < 0) return ARCHIVE_FATAL;
        self.position_ = static_cast<std::uint64_t>(place);
        return place;
    }

    void require_room(std::uint64_t size) const {
        if (size > limits::kUnpackedSize - unpacked_)
            refuse(fmt::format("unpacks to more than the limit of {} GiB", limits::kUnpackedSize >> 30));
    }
    [[noreturn]] void refuse(const std::string& cause) const {
        throw Error(source_->name(), std::nullopt, "the archive " + cause);
    }
    [[noreturn]] void fail() const {
        const char* cause = lib_.archive_error_string(archive_.get());
        throw Error(source_->name(), position_,
                    fmt::format("the archive cannot be read on: {}", cause == nullptr ? "it is damaged" : cause),
                    Error::Kind::Truncated);
    }

    const LibArchive& lib_ = library();
    const Source* source_;
    std::uint64_t position_ = 0;
    std::string input_ = std::string(64 * limits::kKiB, '\0');
    std::string output_ = std::string(256 * limits::kKiB, '\0');
    std::unique_ptr<archive, int (*)(archive*)> archive_{lib_.archive_read_new(), lib_.archive_read_free};
    archive_entry* entry_ = nullptr;
    std::size_t entries_ = 0;
    std::uint64_t unpacked_ = 0;
};

/// libarchive gives a member's name only if the thread's locale can spell it.
class Utf8Locale {
public:
    Utf8Locale() = default;
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() {
        uselocale(previous_);
        if (own_ != nullptr) freelocale(own_);
    }

private:
    locale_t own_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_t previous_ = uselocale(own_);
};

}  // namespace

UnpackedArchive::UnpackedArchive(const Source& source, const fs::path& only, DamageLog& damage) {
    const Utf8Locale locale;
    std::set<fs::path> members;
    try {
        ArchiveReader reader{source};
        while (const std::optional<fs::path> member = reader.next()) {
            if (member->empty() || !lies_in(*member, only)) continue;
            // What is there of a member that is cut short is still read.
            members.insert(*member);
            if (!reader.unpack(folder(), *member)) members.erase(*member);
        }
    } catch (const Error& error) {
        if (error.kind() != Error::Kind::Truncated) throw;
        if (members.empty()) throw;
        damage.add(
            {.kind = Damage::Kind::Truncated, .file = error.file(), .offset = error.offset(), .cause = error.cause()});
    }
    members_ = {members.begin(), members.end()};
}

#else

UnpackedArchive::UnpackedArchive(const Source& source, const fs::path& /*only*/, DamageLog& /*damage*/) {
    throw Error(source.name(), 0, "this is an archive, and this build has no libarchive; unpack it first");
}

#endif

}  // namespace traceevt
