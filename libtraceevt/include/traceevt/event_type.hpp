/// @file
/// An event format, and handles that read its fields with their C++ types.
#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <traceevt/field.hpp>
#include <vector>

namespace traceevt {

template <class T>
class TypedField;

/// One format file. It lives as long as its Catalog, and so do the views and fields that it returns.
/// Only the name and id are read at first; the rest is parsed when it is asked for, from any thread.
class TRACEEVT_API EventType {
public:
    /// Throws Error if the text has no name or id. Most callers want `Catalog::add_format` instead.
    EventType(std::string system, std::string text, Abi abi);
    /// Fields and handles point into it, so it stays where it is.
    EventType(const EventType&) = delete;
    EventType& operator=(const EventType&) = delete;
    ~EventType();

    /// What its records have in `common_type`. It differs from one boot to the next.
    [[nodiscard]] std::uint16_t id() const noexcept { return id_; }
    /// Such as `sched`.
    [[nodiscard]] const std::string& system() const noexcept { return system_; }
    /// Such as `sched_switch`.
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    /// The whole format file.
    [[nodiscard]] const std::string& text() const noexcept { return text_; }
    /// What follows `print fmt:`. Empty if there is none.
    [[nodiscard]] std::string_view print_format() const;

    /// All fields in the format's order, the common ones first.
    [[nodiscard]] std::span<const Field> fields() const;
    /// The fields after the common ones.
    [[nodiscard]] std::span<const Field> own_fields() const;
    /// Null if there is no such field.
    [[nodiscard]] const Field* find_field(std::string_view name) const;
    /// Throws Error, with the nearest name, if there is no such field.
    [[nodiscard]] const Field& field(std::string_view name) const;
    /// A handle for `event[handle]`. T is an integer type, `std::string_view`, `Bytes`, or `std::vector` of an
    /// integer type or of `std::string_view`. Throws Error if T cannot hold every value of the field.
    template <class T>
    [[nodiscard]] TypedField<T> field(std::string_view name) const {
        return TypedField<T>{*this, field(name)};
    }

    /// The bytes that a payload needs for all its fixed fields.
    [[nodiscard]] std::uint32_t minimum_size() const;
    /// Why a line of the format was left out. Empty if all were understood.
    [[nodiscard]] const std::string& fault() const;

private:
    struct Details;

    std::string system_;
    std::string name_;
    std::string text_;
    std::uint16_t id_ = 0;
    std::unique_ptr<Details> details_;
};

namespace detail {

TRACEEVT_API void require_fit(const EventType& type, const Field& field, bool array, std::size_t size, bool is_signed);
TRACEEVT_API void require_string(const EventType& type, const Field& field, bool array);
[[noreturn]] TRACEEVT_API void throw_not_in_record(const EventType& type, const Field& field);

}  // namespace detail

/// A field whose name, size and sign have been checked. Cheap to copy; valid as long as its EventType.
template <class T>
class TypedField {
public:
    /// Throws Error if T cannot hold every value of the field. Most callers want `EventType::field<T>` instead.
    TypedField(const EventType& type, const Field& field)
        : type_(&type), field_(&field), offset_(field.value_offset()), order_(field.order) {
        if constexpr (std::integral<T>) {
            detail::require_fit(type, field, false, sizeof(T), std::is_signed_v<T>);
            exact_ = field.value_size == sizeof(T);
        } else if constexpr (std::same_as<T, std::string_view>) {
            detail::require_string(type, field, false);
        } else if constexpr (std::same_as<T, std::vector<std::string_view>>) {
            detail::require_string(type, field, true);
        } else if constexpr (!std::same_as<T, Bytes>) {
            using Element = typename T::value_type;
            detail::require_fit(type, field, true, sizeof(Element), std::is_signed_v<Element>);
        }
    }

    /// The type whose records it reads.
    [[nodiscard]] const EventType& type() const noexcept { return *type_; }
    /// The field that it reads.
    [[nodiscard]] const Field& field() const noexcept { return *field_; }

    /// Throws Error if the payload is too short to hold the value. Views live as long as the payload.
    [[nodiscard]] T read(Bytes payload) const {
        if constexpr (std::integral<T>) {
            if constexpr (!std::same_as<T, bool>) {
                if (exact_ && std::uint64_t{offset_} + sizeof(T) <= payload.size())
                    return kbuf::load<T>(&payload[offset_], order_);
            }
            return static_cast<T>(present(field_->number(payload)));
        } else if constexpr (std::same_as<T, std::string_view>) {
            return present(field_->text(payload));
        } else if constexpr (std::same_as<T, std::vector<std::string_view>>) {
            T strings(field_->string_count());
            for (std::size_t i = 0; i < strings.size(); ++i) strings[i] = present(field_->string(i).text(payload));
            return strings;
        } else if constexpr (std::same_as<T, Bytes>) {
            return present(field_->bytes(payload));
        } else {
            const Bytes bytes = present(field_->bytes(payload));
            T elements(bytes.size() / field_->value_size);
            for (std::size_t i = 0; i < elements.size(); ++i) {
                elements[i] = static_cast<typename T::value_type>(field_->element(&bytes[i * field_->value_size]));
            }
            return elements;
        }
    }

private:
    template <class Value>
    [[nodiscard]] Value present(const std::optional<Value>& value) const {
        if (!value) detail::throw_not_in_record(*type_, *field_);
        return *value;
    }

    const EventType* type_;
    const Field* field_;
    std::uint32_t offset_;
    ByteOrder order_;
    bool exact_ = false;
};

}  // namespace traceevt
