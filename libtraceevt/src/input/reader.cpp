#include "input/reader.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"

namespace traceevt {
namespace {

constexpr std::size_t kReaderBuffer = 16 * limits::kKiB;

}  // namespace

Reader::Reader(SourcePointer source, ByteOrder order, std::uint64_t start, std::uint64_t size)
    : source_(std::move(source)),
      order_(order),
      position_(start),
      end_(start + std::min(size, source_->size() - std::min(start, source_->size()))) {}

Reader Reader::over(std::string bytes, const std::string& file, std::uint64_t origin, ByteOrder order) {
    Reader reader{memory_source(std::move(bytes), file), order};
    reader.origin_ = origin;
    return reader;
}

void Reader::fail(const std::string& cause) const {
    throw Error(source_->name(), place(), cause);
}

void Reader::require(std::uint64_t size) const {
    if (size <= left()) return;
    const bool file_ends = !origin_ && end_ >= source_->size();
    throw Error(source_->name(), place(),
                fmt::format("{}: {} bytes are needed, and {} are left",
                            file_ends ? "the file is cut short" : "a section is too short", size, left()),
                file_ends ? Error::Kind::Truncated : Error::Kind::Input);
}

std::string_view Reader::view(std::size_t size) {
    require(size);
    if (position_ + size > buffer_start_ + buffer_.size()) {
        buffer_start_ = position_;
        buffer_.resize(std::min<std::uint64_t>(left(), kReaderBuffer));
        buffer_.resize(source_->read_at(position_, buffer_));
        if (buffer_.size() < size) fail("the file has shrunk since it was opened");
    }
    position_ += size;
    return std::string_view{buffer_}.substr(position_ - size - buffer_start_, size);
}

std::uint32_t Reader::count(std::size_t item_size) {
    const std::uint32_t items = u32();
    require(std::uint64_t{items} * item_size);
    return items;
}

std::string Reader::bytes(std::uint64_t size) {
    if (size == 0) return {};
    if (size <= kReaderBuffer) return std::string{view(size)};
    require(size);
    if (size > limits::kSectionSize) fail("a section is larger than the limit of 256 MiB");
    std::string bytes = source_->read(position_, size);
    if (bytes.size() < size) fail("the file has shrunk since it was opened");
    position_ += size;
    return bytes;
}

std::string Reader::name() {
    std::string text;
    for (char c = view(1)[0]; c != '\0'; c = view(1)[0]) {
        if (text.size() == limits::kNameSize) fail("a name is longer than the limit of 4 KiB");
        text += c;
    }
    return text;
}

Reader Reader::part(std::uint64_t size) {
    Reader part{source_, order_, position_, size};
    part.origin_ = origin_;
    skip(size);
    return part;
}

void Reader::skip(std::uint64_t size) {
    require(size);
    position_ += size;
}

}  // namespace traceevt
