// From the values that an event type's lines have, to a format as the kernel would give one.
#pragma once

#include <traceevt/field.hpp>

#include "input/text/event_reader.hpp"

namespace traceevt::text {

/// The common fields are followed by the place of the body, and by the lazy count of a real-time kernel. That place is
/// the old kind of `__data_loc`, which has no length, and so no limit to it.
inline constexpr std::uint32_t kBodyOffset = 8;
inline constexpr std::uint32_t kLazyCountOffset = 12;

struct FieldFacts {
    std::string name;
    /// Where in the file it first stands.
    std::uint64_t first_offset = 0;
    Shape shape = Shape::Guessed;
    /// Of the shape Guessed: the readings that fit every value.
    unsigned readings = UINT32_MAX;
    std::uint64_t count = 0;
    /// A line that has a key twice counts once.
    std::uint64_t last_event = 0;
    /// In the payload.
    std::uint32_t offset = 0;

    /// False if the value is not of the kind that the field has been given.
    [[nodiscard]] bool takes(const Value& value) const;
};

/// What all lines of one event type show. Each thread of a survey has its own, and they are then joined.
class TypeLayout {
public:
    [[nodiscard]] bool is_unused() const { return count_ == 0; }

    /// Throws Error past the limit of fields.
    void see(const Item& item, std::uint64_t file_offset);
    void join(const TypeLayout& other);
    /// Whether the item has every field that all others have, each of the same kind.
    [[nodiscard]] bool is_like_the_others(const Item& item) const;
    /// Gives each field its type and its place, and returns the format.
    std::string settle(std::uint16_t id, bool has_lazy_count);

    /// `hint` is where it is likely to be. Null if there is none.
    [[nodiscard]] const FieldFacts* find(std::string_view key, std::size_t hint) const {
        if (hint < fields_.size() && is_same(fields_[hint].name, key)) return &fields_[hint];
        const auto found = indexes_.find(key);
        return found == indexes_.end() ? nullptr : &fields_[found->second];
    }

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& system() const { return system_; }
    [[nodiscard]] std::uint64_t first_offset() const { return first_offset_; }
    [[nodiscard]] std::size_t field_count() const { return fields_.size(); }
    /// Once it is settled: a payload's fixed part, with its id, and with each string marked as not there.
    [[nodiscard]] std::string_view blank_payload() const { return {blank_.data(), blank_.size() - kSpareBytes}; }
    [[nodiscard]] std::uint16_t id() const { return id_; }

private:
    FieldFacts& field_named(std::string_view key, std::size_t hint, Shape shape, std::uint64_t file_offset);

    std::string name_;
    std::string system_;
    std::uint64_t first_offset_ = 0;
    bool is_unnamed_ = false;
    std::uint64_t count_ = 0;
    std::vector<FieldFacts> fields_;
    ByName<std::size_t> indexes_;
    std::string blank_;
    std::uint16_t id_ = 0;
};

/// The text's own payloads are always in this order.
inline constexpr ByteOrder kPayloadOrder = ByteOrder::Little;

}  // namespace traceevt::text
