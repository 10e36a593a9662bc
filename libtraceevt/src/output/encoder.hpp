#pragma once

#include "base/bytes.hpp"

namespace traceevt {

/// Puts together the values that a trace.dat is made of.
class Encoder {
public:
    explicit Encoder(ByteOrder order) : order_(order) {}

    Encoder& u8(std::uint8_t value) { return number(value); }
    Encoder& u16(std::uint16_t value) { return number(value); }
    Encoder& u32(std::uint64_t value) { return number(static_cast<std::uint32_t>(value)); }
    Encoder& u64(std::uint64_t value) { return number(value); }
    Encoder& raw(std::string_view bytes) {
        bytes_ += bytes;
        return *this;
    }
    /// With a NUL at its end.
    Encoder& name(std::string_view text) { return raw(text).u8(0); }
    /// These have their size in front.
    Encoder& blob32(std::string_view bytes) { return u32(bytes.size()).raw(bytes); }
    Encoder& blob64(std::string_view bytes) { return u64(bytes.size()).raw(bytes); }
    Encoder& option(std::uint16_t id, std::string_view payload) { return u16(id).blob32(payload); }

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    template <class Integer>
    Encoder& number(Integer value) {
        append_integer(bytes_, value, order_);
        return *this;
    }

    ByteOrder order_;
    std::string bytes_;
};

}  // namespace traceevt
