#pragma once

#include <algorithm>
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
            return &value_in(first);
        }
        Slot& slot = slot_for(key, owner);
        return slot.owner == 0 ? nullptr : &value_in(slot);
    }

    /// For a key that is not here. What was found before is no longer valid.
    Value& add(Value value, std::uint64_t key, std::uint32_t owner = 1) {
        if (used_ >= slots_.size() / 4) make_room();
        Slot& slot = slot_for(key, owner) = {key, owner};
        if constexpr (kLiesApart) {
            slot.held = used_;
            values_.emplace_back();
        }
        ++used_;
        return value_in(slot) = std::move(value);
    }

    void clear() {
        slots_.assign(slots_.size(), Slot{});
        values_.clear();
        used_ = 0;
    }

    /// Makes it start anew sooner, where there are many of them. Call it before any `add`.
    void limit_to(std::size_t values) { most_slots_ = std::min(most_slots_, 4 * values); }

private:
    static constexpr unsigned kLeastBits = 6;
    /// Most slots are empty, so a large value does not lie in its slot.
    static constexpr bool kLiesApart = sizeof(Value) > sizeof(std::uint64_t);

    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t owner = 0;
        /// The value, or its index.
        std::conditional_t<kLiesApart, std::uint32_t, Value> held{};
    };

    [[gnu::always_inline]] Value& value_in(Slot& slot) {
        if constexpr (kLiesApart) {
            return values_[slot.held];
        } else {
            return slot.held;
        }
    }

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
        if (slots_.size() >= most_slots_) return clear();
        --shift_;
        for (Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
            if (slot.owner != 0) slot_for(slot.key, slot.owner) = std::move(slot);
        }
    }

    unsigned shift_ = 64 - kLeastBits;
    std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << kLeastBits);
    std::vector<Value> values_;
    std::uint32_t used_ = 0;
    std::size_t most_slots_ = std::size_t{1} << kMostBits;
};

}  // namespace traceevt
