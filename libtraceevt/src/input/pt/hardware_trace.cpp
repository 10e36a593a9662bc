// Finds a trace's buffers, and cuts them into stretches.
#include "input/pt/hardware_trace.hpp"

#include "base/limits.hpp"
#include "input/pt/decoder.hpp"

namespace traceevt::pt {
namespace {

/// What perf copied from a buffer at one time.
struct Copy {
    Stretch::Piece piece;
    /// Among all bytes that went through the buffer.
    std::uint64_t position;
    std::uint64_t reference;
};

/// Copies that follow each other with no gap.
class Run {
public:
    void add(const Copy& copy) {
        starts_.push_back(size_);
        copies_.push_back(copy);
        size_ += copy.piece.size;
    }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] std::uint64_t reference_at(std::uint64_t start) const { return copies_[copy_at(start)].reference; }

    [[nodiscard]] std::vector<Stretch::Piece> pieces(std::uint64_t start, std::uint64_t end) const {
        std::vector<Stretch::Piece> found;
        for (std::size_t i = copy_at(start); i < copies_.size() && starts_[i] < end; ++i) {
            const std::uint64_t skipped = std::max(start, starts_[i]) - starts_[i];
            found.push_back(
                {copies_[i].piece.offset + skipped, std::min(copies_[i].piece.size, end - starts_[i]) - skipped});
        }
        return found;
    }

private:
    [[nodiscard]] std::size_t copy_at(std::uint64_t start) const {
        return static_cast<std::size_t>(std::ranges::upper_bound(starts_, start) - starts_.begin() - 1);
    }

    std::vector<Copy> copies_;
    std::vector<std::uint64_t> starts_;
    std::uint64_t size_ = 0;
};

/// perf fills each copy up to a multiple of 8 bytes, and only the next one's position shows by how much.
std::vector<Run> runs_of(std::vector<Copy> copies) {
    std::vector<Run> runs(1);
    for (std::size_t i = 0; i < copies.size(); ++i) {
        Copy& copy = copies[i];
        const bool is_last = i + 1 == copies.size();
        const std::uint64_t distance = is_last ? copy.piece.size : copies[i + 1].position - copy.position;
        const bool goes_on = distance <= copy.piece.size && copy.piece.size - distance < 8;
        if (goes_on) copy.piece.size = distance;
        runs.back().add(copy);
        if (!goes_on) runs.emplace_back();
    }
    return runs;
}

void cut(HardwareTrace& trace, const Run& run, std::uint32_t queue, bool follows_gap) {
    // Smaller ones would cost more to hand to a thread than to decode.
    constexpr std::uint64_t kLeastStretch = 4 * limits::kKiB;
    constexpr std::uint64_t kWindow = 256 * limits::kKiB;
    // More than the packets take that say how things stand at a synchronisation point.
    constexpr std::uint64_t kHeader = 256;
    std::vector<std::pair<std::uint64_t, std::optional<std::uint64_t>>> points;
    for (std::uint64_t start = 0; start < run.size(); start += kWindow) {
        const std::string bytes = bytes_of(trace, run.pieces(start, start + kWindow + kHeader));
        for (const SyncPoint& point : sync_points_in(bytes)) {
            if (point.offset < kWindow &&
                (points.empty() || start + point.offset >= points.back().first + kLeastStretch))
                points.emplace_back(start + point.offset, point.ticks);
        }
    }
    std::uint64_t time = trace.clock.is_known ? 0 : kNoTime;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto [start, ticks] = points[i];
        const std::uint64_t end = i + 1 < points.size() ? points[i + 1].first : run.size();
        if (end - start > limits::kHardwareStretch)
            throw Error(trace.file->source->name(), run.pieces(start, end)[0].offset,
                        "a hardware trace goes on past the limit with no synchronisation point");
        if (ticks && trace.clock.is_known) time = trace.clock.time(*ticks, run.reference_at(start));
        trace.stretches.push_back({queue, run.pieces(start, end + kHeader), end - start, run.reference_at(start), time,
                                   follows_gap && i == 0});
    }
}

/// False unless it is Intel's.
bool read_setup(HardwareTrace& trace, perf::Words words) {
    constexpr std::uint32_t kIntelPt = 1;
    if (words.u32() != kIntelPt) return false;
    words.u32();
    const std::uint64_t type = words.u64();
    const auto event = std::ranges::find(trace.file->events, type, &PerfEvent::type);
    const std::uint64_t config = event == trace.file->events.end() ? 0 : event->config;
    trace.clock = {words.u64() & 63U, words.u64(), words.u64(), words.u64() != 0};
    trace.clock.is_known = (config & words.u64()) != 0 && trace.clock.is_known;
    words.items(5, 8);
    const std::uint64_t mask = words.u64();
    trace.mini_time_shift = static_cast<std::uint8_t>(mask == 0 ? 0 : (config & mask) >> std::countr_zero(mask) & 15U);
    trace.counter_ticks = static_cast<std::uint32_t>(words.u64());
    trace.crystal_ticks = static_cast<std::uint32_t>(words.u64());
    words.u64();
    trace.nominal_ratio = static_cast<std::uint8_t>(words.u64());
    return true;
}

}  // namespace

HardwareTrace::HardwareTrace(const PerfFile& its_file, Itrace wanted)
    : file(&its_file), itrace(wanted), history(its_file) {
    bool is_intels = false;
    std::map<std::uint32_t, std::pair<Queue, std::vector<Copy>>> buffers;
    perf::RecordReader reader{its_file, [](const Damage& /*found_with_the_samples*/) {}, false};
    while (const perf::RawRecord* record = reader.next()) {
        perf::Words words{record->body, file->order};
        if (record->type == perf::HardwareSetup) is_intels = read_setup(*this, words);
        if (record->type != perf::HardwareTrace || words.u64() == 0) continue;
        const std::uint64_t start = record->offset + 8 + record->body.size();
        const Copy copy{{start, reader.position() - start}, words.u64(), words.u64()};
        auto& [queue, copies] = buffers[words.u32()];
        queue.tid = static_cast<std::int32_t>(words.u32());
        if (const std::uint32_t cpu = words.u32(); cpu < limits::kCpus) queue.cpu = cpu;
        copies.push_back(copy);
    }
    if (!is_intels)
        throw Error(file->source->name(), std::nullopt, "--itrace needs a recording of Intel PT, and this is none",
                    Error::Kind::Request);
    for (auto& [index, buffer] : buffers) {
        const std::vector<Run> runs = runs_of(std::move(buffer.second));
        for (const Run& run : runs) cut(*this, run, static_cast<std::uint32_t>(queues.size()), &run != runs.data());
        queues.push_back(std::move(buffer.first));
    }
    // Snapshots of a buffer may overlap, and then the later one has more of a stretch that both start.
    std::vector<Stretch> kept;
    for (Stretch& stretch : stretches) {
        while (stretch.follows_gap && clock.is_known && !kept.empty() && kept.back().queue == stretch.queue &&
               kept.back().time >= stretch.time)
            kept.pop_back();
        if (!kept.empty() && kept.back().queue == stretch.queue)
            stretch.time = std::max(stretch.time, kept.back().time);
        kept.push_back(std::move(stretch));
    }
    stretches = std::move(kept);
    std::ranges::stable_sort(stretches, {}, &Stretch::time);
    for (std::size_t i = 0; i < stretches.size(); ++i) queues[stretches[i].queue].stretches.push_back(i);
}

}  // namespace traceevt::pt
