#include "input/dat/sections.hpp"

#include "base/limits.hpp"

namespace traceevt::dat {

Section Section::at(const SourcePointer& source, ByteOrder order, Compression compression, std::uint64_t offset) {
    Reader header{source, order, offset, kSectionHeaderSize};
    Section section{source, order, offset, header.u16()};
    if ((header.u16() & 1U) != 0) section.compression = compression;
    header.skip(4);
    section.size = header.u64();
    return section;
}

std::string Section::stored_bytes() const {
    Reader reader{source, order, body(), size};
    return reader.bytes(reader.left());
}

std::string Section::bytes(const Decompressor::Follower& follower) const {
    if (compression == Compression::None) return stored_bytes();
    Reader reader{source, order, body(), size};
    const std::uint32_t stored_size = reader.u32();
    const std::uint32_t unpacked_size = reader.u32();
    if (unpacked_size > limits::kSectionSize) reader.fail("a section is larger than the limit of 256 MiB");
    std::string bytes;
    if (unpacked_size != 0 &&
        !Decompressor{}.unpack(compression, reader.bytes(stored_size), unpacked_size, bytes, follower)) {
        throw Error(source->name(), offset, "a section cannot be unpacked");
    }
    return bytes;
}

Reader Section::open() const {
    if (compression == Compression::None) return {source, order, body(), size};
    return Reader::over(bytes(), source->name(), offset, order);
}

}  // namespace traceevt::dat
