#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace traceevt {

/// Remembers what is worked out from a number, such as an address's symbol or a pid's column. One to a thread.
/// It starts small, and starts anew when it is full.
template <class Value, unsigned kMostBits = 16>
class Cache {
public:
    /// Equal keys of different owners stay apart. An owner is never 0.
    [[gnu::always_inline]] Value* find(std::uint64_t key, std::uint32_t owner = 1) {
        if (Slot& first = slots_[index_of(key, owner)]; first.key == key && first.owner == owner) [[likely]] {
            return &first.value;
        }
        Slot& slot = slot_for(key, owner);
        return slot.owner == 0 ? nullptr : &slot.value;
    }

    /// For a key that is not here. What was found before is no longer valid.
    Value& add(Value value, std::uint64_t key, std::uint32_t owner = 1) {
        if (used_ >= slots_.size() / 4) make_room();
        ++used_;
        return (slot_for(key, owner) = {key, owner, std::move(value)}).value;
    }

    void clear() {
        slots_.assign(slots_.size(), Slot{});
        used_ = 0;
    }

private:
    static constexpr unsigned kLeastBits = 6;

    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t owner = 0;
        Value value{};
    };

    [[nodiscard]] std::size_t index_of(std::uint64_t key, std::uint32_t owner) const {
        return static_cast<std::size_t>((key + (std::uint64_t{owner} << 24)) * 0x9e3779b97f4a7c15 >> shift_);
    }

    [[gnu::always_inline]] Slot& slot_for(std::uint64_t key, std::uint32_t owner) {
        std::size_t index = index_of(key, owner);
        while ((slots_[index].key != key || slots_[index].owner != owner) && slots_[index].owner != 0)
            index = (index + 1) & (slots_.size() - 1);
        return slots_[index];
    }

    void make_room() {
        if (64 - shift_ == kMostBits) return clear();
        --shift_;
        for (Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
            if (slot.owner != 0) slot_for(slot.key, slot.owner) = std::move(slot);
        }
    }

    unsigned shift_ = 64 - kLeastBits;
    std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << kLeastBits);
    std::size_t used_ = 0;
};

}  // namespace traceevt
