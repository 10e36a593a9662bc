#pragma once

#include <traceevt/error.hpp>

#include "input/source.hpp"

namespace traceevt {

/// A checked cursor over a stretch of a Source. Each read throws Error, with its place, if the bytes are not there.
class Reader {
public:
    Reader(SourcePointer source, ByteOrder order, std::uint64_t start = 0, std::uint64_t size = UINT64_MAX);
    /// Over bytes that were taken from a file at `origin`, which is the place that errors name.
    static Reader over(std::string bytes, const std::string& file, std::uint64_t origin, ByteOrder order);

    template <class Integer>
    Integer number() {
        return load<Integer>(as_bytes(view(sizeof(Integer))).data(), order_);
    }
    std::uint8_t u8() { return number<std::uint8_t>(); }
    std::uint16_t u16() { return number<std::uint16_t>(); }
    std::uint32_t u32() { return number<std::uint32_t>(); }
    std::uint64_t u64() { return number<std::uint64_t>(); }
    /// A count of items that take at least `item_size` bytes each, so that the count can be trusted.
    std::uint32_t count(std::size_t item_size);
    std::string bytes(std::uint64_t size);
    /// Up to a NUL, which is passed over.
    std::string name();
    /// The next `size` bytes, as a Reader of their own.
    Reader part(std::uint64_t size);
    void skip(std::uint64_t size);

    [[nodiscard]] std::uint64_t position() const { return position_; }
    /// The offset in the file to name in a message.
    [[nodiscard]] std::uint64_t place() const { return origin_.value_or(position_); }
    [[nodiscard]] std::uint64_t left() const { return end_ - position_; }
    [[nodiscard]] ByteOrder order() const { return order_; }
    [[nodiscard]] const SourcePointer& source() const { return source_; }
    void set_order(ByteOrder order) { order_ = order; }

    [[noreturn]] void fail(const std::string& cause) const;

private:
    void require(std::uint64_t size) const;
    std::string_view view(std::size_t size);

    SourcePointer source_;
    ByteOrder order_;
    std::uint64_t position_;
    std::uint64_t end_;
    std::optional<std::uint64_t> origin_;
    std::string buffer_;
    std::uint64_t buffer_start_ = 0;
};

}  // namespace traceevt
