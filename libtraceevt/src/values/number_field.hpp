#pragma once

#include <traceevt/event_type.hpp>

#include "expr/slice.hpp"

namespace traceevt {

/// A number that a model reads from each record of a type. Kernels differ, so the type may lack it.
class NumberField {
public:
    NumberField() = default;
    /// The first of these that the type has. `type` may be null.
    NumberField(const EventType* type, std::string_view name, std::string_view other_name = {}) {
        const Field* field = type == nullptr ? nullptr : type->find_field(name);
        if (type != nullptr && field == nullptr) field = type->find_field(other_name);
        if (field == nullptr || !field->is_number()) return;
        slice_ = Slice::of(*field);
        end_ = std::max(slice_.end(), field->offset + field->size);
        order_ = field->order;
        all_ones_ = field->is_signed ? UINT64_MAX : narrowed(UINT64_MAX, field->value_size, false);
    }

    [[nodiscard]] bool exists() const { return end_ != UINT32_MAX; }
    /// Extended to 64 bits. Nothing if the record does not hold it.
    [[nodiscard]] [[gnu::always_inline]] std::optional<std::uint64_t> in(Bytes payload) const {
        if (payload.size() < end_) return std::nullopt;
        return slice_.read(payload.data(), order_);
    }
    /// What it reads as if the kernel stored -1.
    [[nodiscard]] std::uint64_t all_ones() const { return all_ones_; }

private:
    Slice slice_;
    std::uint64_t all_ones_ = UINT64_MAX;
    std::uint32_t end_ = UINT32_MAX;
    ByteOrder order_ = ByteOrder::Little;
};

}  // namespace traceevt
