// A run of records that are in order already: one CPU's ring buffer, or all of a perf.data or a text.
#pragma once

#include <boost/core/noinit_adaptor.hpp>
#include <kbuf/subbuffer.hpp>
#include <utility>

#include "input/block_reader.hpp"
#include "stream/block_sequence.hpp"
#include "stream/type_sketch.hpp"

namespace traceevt {

using RecordStorage = std::vector<Record, boost::noinit_adaptor<std::allocator<Record>>>;

/// A block, and the records in it that are wanted.
struct LoadedBlock : Block {
    /// It is made larger beforehand, so that filling it needs no check. The first `count` are in use.
    RecordStorage storage;
    std::size_t count = 0;
    /// The first lane of its feed.
    std::size_t lane = 0;
    BlockEdges edges;
    /// Those of its events. A feed that does not keep track makes it full.
    TypeSketch types = TypeSketch::full();

    [[nodiscard]] std::span<Record> records() { return {storage.data(), count}; }
};

/// The end of a gap that is not to be shown: one outside the selection, or damage.
inline Record hidden_loss(std::uint64_t time, std::uint16_t lane) {
    Record record = Record::loss(time, lane, std::nullopt);
    record.hide_as_foreign();
    return record;
}

/// Whether a record goes on, and if so marks it by the selection's verdict.
inline bool deliver(Record& record, Verdict verdict, Need need) {
    // Verdicts come in no order that can be foreseen, so this does not branch.
    static constexpr std::array<std::uint8_t, 3> kMarks{0, Record::Hidden, Record::Hidden | Record::Foreign};
    static constexpr std::array kLeastNeed{Need::None, Need::OfChosenTasks, Need::Always};
    record.marks = record.marks | kMarks[std::to_underlying(verdict)];
    return need >= kLeastNeed[std::to_underlying(verdict)];
}

struct FeedOptions {
    /// Records get the ring buffer's own times. The window still applies to corrected ones.
    bool raw_times = false;
    /// Whether a block may be just a part of a compressed chunk, which saves memory with many lanes.
    bool splits_chunks = false;
};

/// What a thread needs to load blocks.
struct Loader {
    explicit Loader(const Plan& plan);

    Unpacker unpacker;
    /// One for each capture.
    std::vector<Selector> selectors;
};

class Feed {
public:
    Feed() = default;
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;
    virtual ~Feed() = default;

    /// Takes the next block, or gives false at the end. One thread at a time.
    virtual bool claim(LoadedBlock& load, Loader& loader) = 0;
    /// Finishes a claimed block. Any threads at once.
    virtual void fill(LoadedBlock& load, Loader& loader) const = 0;
    /// Leaves out, if it can, what lies before the block at that address.
    virtual void go_to(std::uint64_t address) = 0;
    /// Leaves out, if it can, the blocks that end before this time. True if the rest can be taken to be in order.
    virtual bool seek(std::uint64_t /*time*/, Loader& /*loader*/) { return false; }
    /// Leaves out, if it can, the blocks that have neither the first nor the last record of any lane.
    virtual bool keep_only_ends() { return false; }
    /// Gives `visit` the first and last time of each lane, if it has a quicker way to those than to load blocks.
    virtual bool find_ends(const std::function<void(std::size_t lane, std::uint64_t time)>& /*visit*/) { return false; }
    [[nodiscard]] virtual bool is_live() const { return false; }

    /// Calls `visit` for each block in turn, with its records, until that gives false.
    void for_each(Loader& loader, const std::function<bool(const LoadedBlock&, std::span<Record>)>& visit);
};

/// In the order of the Plan's lanes, and valid as long as it is.
std::vector<std::unique_ptr<Feed>> make_feeds(const Plan& plan, FeedOptions options = {});
/// The one that starts with this lane.
std::unique_ptr<Feed> make_feed(const Plan& plan, std::size_t lane, FeedOptions options = {});
std::unique_ptr<Feed> make_page_feed(const Plan& plan, std::size_t lane, FeedOptions options = {});
std::unique_ptr<Feed> make_sample_feed(const Plan& plan, std::size_t first_lane);
std::unique_ptr<Feed> make_text_feed(const Plan& plan, std::size_t first_lane);

/// The sub-buffers of a block, the last of which may be cut short.
template <class Visit>
void for_each_page(const Block& block, const kbuf::Layout& layout, const Visit& visit) {
    const Bytes bytes = as_bytes(block.bytes);
    for (std::size_t offset = 0; offset < bytes.size(); offset += layout.size) {
        visit(offset, kbuf::SubBuffer{bytes.subspan(offset), layout});
    }
}

/// `Feed::seek` for a lane's sub-buffers.
bool seek_window(BlockReader& reader, const Lane& lane, std::uint64_t time, Unpacker& unpacker);

/// Adds to the block's damage what is missing at a sub-buffer. A zeroed one waits in `edges` until records follow.
void check_page(const BlockReader& reader, Block& block, std::size_t offset, const kbuf::SubBuffer& page,
                BlockEdges& edges);

/// Says what is wrong with a sub-buffer, once its cursor has stopped at a fault.
Damage page_damage(const BlockReader& reader, const Block& block, std::size_t page, const kbuf::Cursor& cursor);

/// From the start of a record's sub-buffer to the end of its block.
inline Bytes page_of(const LoadedBlock& load, const kbuf::Layout& layout, const Record& record) {
    const Bytes bytes = as_bytes(load.bytes);
    return bytes.subspan(static_cast<std::size_t>(record.data - bytes.data()) / layout.size * layout.size);
}

/// A record as its sub-buffer has it. This walks the sub-buffer.
kbuf::Record stored_record(const LoadedBlock& load, const kbuf::Layout& layout, const Record& record);

}  // namespace traceevt
