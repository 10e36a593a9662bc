// The fields of samples, and of the other records that the kernel writes.
#pragma once

#include "input/perf/records.hpp"

namespace traceevt::perf {

/// Bits of `sample_type`.
enum SampleField : std::uint64_t {
    Ip = 1U << 0,
    Tid = 1U << 1,
    Time = 1U << 2,
    Address = 1U << 3,
    Counts = 1U << 4,
    CallChain = 1U << 5,
    Id = 1U << 6,
    Cpu = 1U << 7,
    Period = 1U << 8,
    StreamId = 1U << 9,
    Raw = 1U << 10,
    Identifier = 1U << 16,
};

/// A cursor that gives zeros past its end, and remembers that it did.
class Words {
public:
    Words(Bytes bytes, ByteOrder order) : rest_(bytes), order_(order) {}

    [[gnu::always_inline]] Bytes take(std::uint64_t size) {
        if (size > rest_.size()) {
            is_short_ = true;
            rest_ = {};
            return {};
        }
        const auto count = static_cast<std::size_t>(size);
        return std::exchange(rest_, rest_.subspan(count)).first(count);
    }
    [[gnu::always_inline]] std::uint64_t u64() { return number(8); }
    [[gnu::always_inline]] std::uint32_t u32() { return static_cast<std::uint32_t>(number(4)); }
    [[gnu::always_inline]] std::uint64_t number(std::size_t size) {
        const Bytes bytes = take(size);
        return bytes.empty() ? 0 : load(bytes.data(), size, order_);
    }
    /// Items of `size` bytes each, without overflow.
    Bytes items(std::uint64_t count, std::size_t size) {
        return take(count > rest_.size() ? UINT64_MAX : count * size);
    }

    [[nodiscard]] Bytes rest() const { return rest_; }
    [[nodiscard]] bool is_short() const { return is_short_; }

private:
    Bytes rest_;
    ByteOrder order_;
    bool is_short_ = false;
};

/// What a sample holds. The other records have some of it at their end.
struct Fields {
    const PerfEvent* event = nullptr;
    std::optional<std::uint64_t> id;
    std::optional<std::uint64_t> time;
    std::optional<std::uint32_t> cpu;
    std::int32_t pid = -1;
    std::int32_t tid = -1;
    std::uint64_t ip = 0;
    std::uint64_t address = 0;
    /// Not known in frequency mode unless the sample holds it.
    std::optional<std::uint64_t> period;
    Bytes counts;
    Bytes call_chain;
    Bytes raw;
};

/// False if a sample is too short, or is of no event that the file describes.
bool read_fields(const PerfFile& file, const RawRecord& record, Fields& fields);
/// For a sample that `read_fields` refuses.
Damage bad_sample(const PerfFile& file, std::uint64_t offset);

/// 0 if it has none. This costs far less than the Fields.
std::uint64_t time_of(const PerfFile& file, const RawRecord& record);

/// One counter's value, as a sample or a read record has it.
struct Count {
    std::optional<std::uint64_t> id;
    std::uint64_t value = 0;
    std::optional<std::uint64_t> enabled;
    std::optional<std::uint64_t> running;
};

/// Appends those of a whole group, or the one. `words` says whether they were all there.
void read_counts(Words& words, std::uint64_t read_format, std::vector<Count>* counts);

}  // namespace traceevt::perf
