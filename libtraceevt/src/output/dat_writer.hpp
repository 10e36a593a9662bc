// What the writers of both versions of trace.dat share.
#pragma once

#include "base/pending_file.hpp"
#include "output/compressor.hpp"
#include "output/encoder.hpp"
#include "output/tables.hpp"
#include "stream/job.hpp"

namespace traceevt {

/// Its arguments must outlive it.
class DatWriter {
public:
    struct StoredCpu {
        std::uint32_t cpu = 0;
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    DatWriter(const Job& job, Compression compression, PendingFile file);

    /// Spends more time on a smaller file.
    void pack_hard() { packs_hard_ = true; }

    [[nodiscard]] const Plan& plan() const { return *plan_; }
    [[nodiscard]] const Capture& capture() const { return *plan_->captures[0]; }
    [[nodiscard]] Compression compression() const { return compression_; }
    [[nodiscard]] Compressor compressor() const;
    [[nodiscard]] Encoder encoder() const { return Encoder{capture().catalog.abi().order}; }
    /// Those that the plan keeps, after the top one, which every file has.
    [[nodiscard]] std::vector<const Instance*> instances() const;
    /// Whether the instance has a latency tracer's text, and the plan keeps it.
    [[nodiscard]] bool keeps_text(const Instance& instance) const;

    [[nodiscard]] std::uint64_t position() const { return position_; }
    void append(std::string_view bytes);
    void append(const Encoder& encoded) { append(encoded.bytes()); }
    /// Fills in what was not known when it was appended.
    void patch(std::uint64_t offset, const Encoder& encoded);

    /// Appends the selected records of each CPU that has any.
    std::vector<StoredCpu> append_records(const Instance& instance, const kbuf::Layout& layout);
    void append_text(const Instance& instance);

    /// Whether neither records nor text have been appended.
    [[nodiscard]] bool is_empty() const { return is_empty_; }
    void commit();

private:
    /// Compressed data starts with the count of its chunks.
    void start_chunks();
    void end_chunks(std::uint64_t start, std::size_t count);

    const Plan* plan_;
    const RunOptions* run_;
    Compression compression_;
    bool packs_hard_ = false;
    PendingFile file_;
    /// A pipe cannot be patched, so its bytes wait here.
    std::optional<Descriptor> spool_;
    std::uint64_t position_ = 0;
    bool is_empty_ = true;
};

/// Throws Error if records or text would be lost.
void require_fit_in_version6(const Plan& plan);
void write_version6(DatWriter& writer, const Tables& tables);
void write_version7(DatWriter& writer, const Tables& tables);

}  // namespace traceevt
