// Bytes that can be read at any offset, by any number of threads. Files are read, not mapped, so that one which
// shrinks gives a short read and no signal, and so that memory stays flat.
#pragma once

#include <filesystem>
#include <memory>

#include "base/bytes.hpp"
#include "base/descriptor.hpp"

namespace traceevt {

class Source {
public:
    /// The size of a pipe that is read as it arrives. It can be read once, in order.
    static constexpr std::uint64_t kEndless = INT64_MAX;

    Source(std::string name, std::uint64_t size) : name_(std::move(name)), size_(size) {}
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    /// Fills `out`, unless the bytes end first. Throws Error if the system cannot read.
    virtual std::size_t read_at(std::uint64_t offset, std::span<char> out) const = 0;
    /// Up to `size` bytes.
    [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t size) const;

    [[nodiscard]] const std::string& name() const { return name_; }
    /// As it was when it was opened.
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] bool is_live() const { return size_ == kEndless; }

private:
    std::string name_;
    std::uint64_t size_;
};

using SourcePointer = std::shared_ptr<const Source>;

SourcePointer file_source(Descriptor file, std::string name, std::uint64_t size);
/// Opens the file for each read, so that a folder of a thousand CPUs needs no descriptors.
SourcePointer path_source(const std::filesystem::path& path);
/// `size` bytes of a file that holds several.
SourcePointer part_source(std::shared_ptr<const Descriptor> file, std::string name, std::uint64_t offset,
                          std::uint64_t size);
SourcePointer memory_source(std::string bytes, std::string name);
/// `start` is what has been taken from the pipe already.
SourcePointer live_source(Descriptor pipe, std::string start);

/// A whole file that may have no size, as those of tracefs. Throws Error.
std::string read_text_file(const std::filesystem::path& path);
/// Whether a path lies in a running kernel's tracefs.
bool is_live_tracefs(const std::filesystem::path& path);

}  // namespace traceevt
