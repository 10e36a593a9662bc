// One CPU's data in blocks of a few sub-buffers: a compressed chunk each, or a slice of the file.
#pragma once

#include <atomic>

#include "input/capture.hpp"

namespace traceevt {

struct Block {
    /// The file offset of its first sub-buffer, or of its chunk.
    std::uint64_t address = 0;
    /// The bytes to read, and those that they unpack to.
    std::uint32_t stored_size = 0;
    std::uint32_t size = 0;
    /// Where its bytes start among those of its chunk, if it is only a part of one.
    std::uint32_t start_in_chunk = 0;
    std::string bytes;
    std::vector<Damage> damage;
};

/// A thread's working memory for loading blocks.
struct Unpacker {
    Decompressor decompressor;
    std::string packed;
};

/// Finding the next block is cheap and done in order. Loading is the work, and any threads may do that at once.
class BlockReader {
public:
    static constexpr std::size_t kUsualBlockSize = 64 << 10;

    /// For text the layout's size is 1. `stretch` must outlive the reader.
    BlockReader(const CpuData& data, const kbuf::Layout& layout, std::size_t block_size = kUsualBlockSize);

    /// Says in `block` where the next one is; that may be damage alone. False at the end.
    bool claim(Block& block);
    void load(Block& block, Unpacker& unpacker) const;
    bool next(Block& block, Unpacker& unpacker);

    /// Goes to a block shortly before the first sub-buffer whose timestamp is `time` or later, once `corrected`. It
    /// is a binary search, which one wrong timestamp does not lead astray. False, and it stays at the start, if it
    /// meets sub-buffers that are out of order.
    bool seek(std::uint64_t time, const std::function<std::uint64_t(std::uint64_t)>& corrected, Unpacker& unpacker);
    /// Goes to the block at an address that an earlier walk gave.
    void go_to(std::uint64_t address);

    [[nodiscard]] std::uint64_t file_offset(const Block& block, std::size_t offset) const {
        return data_->file_offset(block.address, offset);
    }
    [[nodiscard]] const kbuf::Layout& layout() const { return layout_; }
    /// Of the blocks of data that is not compressed: whole sub-buffers.
    [[nodiscard]] std::uint32_t block_size() const { return block_size_; }
    [[nodiscard]] bool is_compressed() const { return data_->is_compressed(); }
    [[nodiscard]] Damage damage(Damage::Kind kind, std::uint64_t offset, std::string cause) const;

private:
    struct ChunkHeader {
        std::uint32_t stored_size;
        std::uint32_t size;
    };

    bool claim_pages(Block& block);
    bool claim_chunk(Block& block);
    bool stop(Block& block, Damage::Kind kind, std::string cause);
    [[nodiscard]] std::optional<ChunkHeader> header_in(std::string_view bytes, std::uint64_t address) const;
    /// Loads the first sound block that starts at `from` or later, and before `limit`.
    bool find_block(std::uint64_t from, std::uint64_t limit, Block& block, Unpacker& unpacker) const;

    const CpuData* data_;
    kbuf::Layout layout_;
    std::uint32_t block_size_;
    std::uint64_t position_;
    std::uint64_t end_;
    std::uint64_t previous_chunk_;
    /// Not known after a jump.
    std::optional<std::uint32_t> chunks_left_;
    bool started_ = false;
    mutable std::atomic<bool> ended_ = false;
};

/// Hands on the text that a latency tracer leaves in place of records, if the instance has any.
void copy_text(const Instance& instance, const std::function<void(std::string_view)>& sink,
               const DamageHandler& on_damage);

}  // namespace traceevt
