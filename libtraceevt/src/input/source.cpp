#include "input/source.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <traceevt/error.hpp>

#include "base/bytes.hpp"
#include "base/large_memory.hpp"
#include "base/limits.hpp"

namespace traceevt {
namespace {

Descriptor open_for_reading(const std::string& path) {
    return {open(path.c_str(), O_RDONLY | O_CLOEXEC), path};
}

class FileSource : public Source {
public:
    FileSource(Descriptor file, std::string name, std::uint64_t size)
        : Source(std::move(name), size), file_(std::move(file)) {}
    std::size_t read_at(std::uint64_t offset, std::span<char> out) const override { return file_.read_at(offset, out); }

private:
    Descriptor file_;
};

class PathSource : public Source {
public:
    using Source::Source;
    std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
        return open_for_reading(name()).read_at(offset, out);
    }
};

class PartSource : public Source {
public:
    PartSource(std::shared_ptr<const Descriptor> file, std::string name, std::uint64_t start, std::uint64_t size)
        : Source(std::move(name), size), file_(std::move(file)), start_(start) {}
    std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
        return offset < size() ? file_->read_at(start_ + offset, out.first(at_most(out.size(), size() - offset))) : 0;
    }

private:
    std::shared_ptr<const Descriptor> file_;
    std::uint64_t start_;
};

class MemorySource : public Source {
public:
    MemorySource(std::string bytes, std::string name)
        : Source(std::move(name), bytes.size()), bytes_(std::move(bytes)) {}
    std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
        return offset < bytes_.size() ? bytes_.copy(out.data(), out.size(), static_cast<std::size_t>(offset)) : 0;
    }

private:
    std::string bytes_;
};

class LiveSource : public Source {
public:
    LiveSource(Descriptor pipe, std::string start)
        : Source(pipe.name(), kEndless), pipe_(std::move(pipe)), start_(std::move(start)) {}
    std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
        const std::size_t held =
            offset < start_.size() ? start_.copy(out.data(), out.size(), static_cast<std::size_t>(offset)) : 0;
        return held + pipe_.read(out.subspan(held));
    }

private:
    Descriptor pipe_;
    std::string start_;
};

}  // namespace

std::string Source::read(std::uint64_t offset, std::uint64_t size) const {
    const std::size_t count = offset < size_ ? at_most(SIZE_MAX, std::min(size, size_ - offset)) : 0;
    std::string bytes;
    reserve_large(bytes, count);
    bytes.resize(count);
    bytes.resize(read_at(offset, bytes));
    return bytes;
}

SourcePointer file_source(Descriptor file, std::string name, std::uint64_t size) {
    return std::make_shared<FileSource>(std::move(file), std::move(name), size);
}

SourcePointer path_source(const std::filesystem::path& path) {
    return std::make_shared<PathSource>(path, std::filesystem::file_size(path));
}

SourcePointer part_source(std::shared_ptr<const Descriptor> file, std::string name, std::uint64_t offset,
                          std::uint64_t size) {
    return std::make_shared<PartSource>(std::move(file), std::move(name), offset, size);
}

SourcePointer memory_source(std::string bytes, std::string name) {
    return std::make_shared<MemorySource>(std::move(bytes), std::move(name));
}

SourcePointer live_source(Descriptor pipe, std::string start) {
    return std::make_shared<LiveSource>(std::move(pipe), std::move(start));
}

std::string read_text_file(const std::filesystem::path& path) {
    const Descriptor file = open_for_reading(path);
    std::string text;
    for (std::size_t size = 0; size == text.size();) {
        if (size > limits::kSectionSize) throw Error(path, std::nullopt, "it is larger than the limit of 256 MiB");
        text.resize(std::min(std::max<std::size_t>(2 * size, 4096), limits::kSectionSize + 1));
        size += file.read(std::span{text}.subspan(size));
        if (size < text.size()) return text.substr(0, size);
    }
    return text;
}

bool is_live_tracefs(const std::filesystem::path& path) {
    struct statfs system{};
    return statfs(path.c_str(), &system) == 0 && (system.f_type == TRACEFS_MAGIC || system.f_type == DEBUGFS_MAGIC);
}

}  // namespace traceevt
