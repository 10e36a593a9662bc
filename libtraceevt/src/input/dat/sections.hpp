// The sections of a version 7 file.
#pragma once

#include "input/dat/metadata.hpp"

namespace traceevt::dat {

struct Section {
    SourcePointer source;
    ByteOrder order = ByteOrder::Little;
    /// Of its header.
    std::uint64_t offset = 0;
    std::uint16_t id = 0;
    Compression compression = Compression::None;
    /// Of its body, as the header claims it.
    std::uint64_t size = 0;

    /// Throws Error if the file has no header there. `compression` is the file's.
    static Section at(const SourcePointer& source, ByteOrder order, Compression compression, std::uint64_t offset);

    [[nodiscard]] std::uint64_t body() const { return offset + kSectionHeaderSize; }
    /// The body of a section of metadata or options, unpacked.
    [[nodiscard]] std::string bytes(const Decompressor::Follower& follower = {}) const;
    [[nodiscard]] std::string stored_bytes() const;
    [[nodiscard]] Reader open() const;
};

/// Finds the CPUs in a section of records that no option describes, and says what had to be assumed.
void recover_cpus(Capture& capture, Instance& instance, const Section& section);

}  // namespace traceevt::dat
