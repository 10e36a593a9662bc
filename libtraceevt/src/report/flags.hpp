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

    /// The payload has at least the common fields.
    [[gnu::always_inline]] char* write(char* at, Bytes payload) const {
        std::memcpy(at, states_[std::to_integer<std::size_t>(payload[2])].data(), 4);
        at += state_size_;
        std::memcpy(at, depths_[std::to_integer<std::size_t>(payload[3])].data(), 2);
        return has_extra_fields_ ? write_extra_fields(at, payload) : at + depth_size_;
    }

    /// 4, 5 or 7 in the kernel's layout.
    [[nodiscard]] std::size_t count() const { return state_size_ + depth_size_ + (lazy_count_ == nullptr ? 0 : 1); }

private:
    char* write_extra_fields(char* at, Bytes payload) const;

    std::array<std::array<char, 4>, 256> states_{};
    std::array<std::array<char, 2>, 256> depths_{};
    std::size_t state_size_ = 3;
    std::size_t depth_size_ = 2;
    bool has_extra_fields_ = false;
    const Field* lazy_count_ = nullptr;
    const Field* migrate_disable_ = nullptr;
    const Field* lock_depth_ = nullptr;
};

}  // namespace traceevt
