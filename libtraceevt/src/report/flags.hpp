#pragma once

#include <array>
#include <traceevt/catalog.hpp>

#include "base/digits.hpp"

namespace traceevt {

/// The columns that show interrupts, rescheduling, context and preemption depth.
class FlagColumns {
public:
    static constexpr std::size_t kRoom = 16 + 2 * kNumberRoom;

    FlagColumns(const Catalog& catalog, bool as_kernel);
    /// As `-R` has them in trace-cmd's layout: `-0x25`.
    static FlagColumns raw();

    /// The payload has at least the common fields.
    [[gnu::always_inline]] char* write(char* at, Bytes payload) const {
        char* end = write(at, characters(payload.data()));
        return has_extra_fields_ ? write_extra_fields(at + state_size_, payload) : end;
    }

    /// Unless it `has_extra_fields`, `write` in two steps. This also leaves a space at the end that it returns.
    [[gnu::always_inline]] static char* write(char* at, std::uint64_t characters) {
        store(at, characters, ByteOrder::Little);
        return at + (characters >> 56);
    }
    /// The first is in the lowest byte, and the highest has their number.
    [[nodiscard]] [[gnu::always_inline]] std::uint64_t characters(const std::byte* payload) const {
        return states_[std::to_integer<std::size_t>(payload[2])] | depths_[std::to_integer<std::size_t>(payload[3])];
    }
    [[nodiscard]] bool is_raw() const { return depth_size_ == 0; }
    [[nodiscard]] bool has_extra_fields() const { return has_extra_fields_; }

    /// 4, 5 or 7 in the kernel's layout.
    [[nodiscard]] std::size_t count() const { return state_size_ + depth_size_ + (lazy_count_ == nullptr ? 0 : 1); }

private:
    FlagColumns() = default;
    char* write_extra_fields(char* at, Bytes payload) const;

    std::array<std::uint64_t, 256> states_{};
    std::array<std::uint64_t, 256> depths_{};
    std::size_t state_size_ = 3;
    std::size_t depth_size_ = 2;
    bool has_extra_fields_ = false;
    const Field* lazy_count_ = nullptr;
    const Field* migrate_disable_ = nullptr;
    const Field* lock_depth_ = nullptr;
};

}  // namespace traceevt
