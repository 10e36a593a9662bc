// From the packets of one stretch to what ran. This is all that knows libipt.
#pragma once

#include "input/pt/hardware_trace.hpp"

namespace traceevt::pt {

struct Step {
    enum class Kind : std::uint8_t {
        /// Instructions that ran one after another, from `ip` on.
        Block,
        /// From `ip` to `to`. Either is 0 where the trace starts or ends.
        Branch,
        /// One that the trace itself holds.
        Address,
        Loss,
    };

    std::uint64_t time;
    std::uint64_t ip;
    union {
        std::uint64_t to;
        /// Of a block: where each instruction starts, after `ip`. It lives as long as the Decoder.
        const std::uint32_t* offsets;
    };
    Task task;
    std::uint16_t count;
    Kind kind;
};

/// For one thread at a time. It keeps the code that it has read.
class Decoder {
public:
    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    /// Appends to `steps`.
    virtual void decode(const Stretch& stretch, std::vector<Step>& steps) = 0;
};

/// This and the next throw Error if libipt is not there.
std::unique_ptr<Decoder> make_decoder(const HardwareTrace& trace);

struct SyncPoint {
    std::uint64_t offset;
    std::optional<std::uint64_t> ticks;
};
std::vector<SyncPoint> sync_points_in(std::string_view packets);

inline std::string bytes_of(const HardwareTrace& trace, const std::vector<Stretch::Piece>& pieces) {
    std::string bytes;
    for (const Stretch::Piece& piece : pieces) bytes += trace.file->read(piece.offset, piece.size);
    return bytes;
}

}  // namespace traceevt::pt
