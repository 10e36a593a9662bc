#pragma once

#include <cstdint>

namespace traceevt {

/// A set of event types in one word. It may claim a type that it was not given, but never denies one.
class TypeSketch {
public:
    static TypeSketch full() {
        TypeSketch all;
        all.bits_ = UINT64_MAX;
        return all;
    }

    void add(std::uint16_t type) { bits_ |= 1ULL << type % 64U; }
    [[nodiscard]] bool may_have(std::uint16_t type) const { return (bits_ >> type % 64U & 1U) != 0; }
    [[nodiscard]] bool may_have_any(TypeSketch others) const { return (bits_ & others.bits_) != 0; }

private:
    std::uint64_t bits_ = 0;
};

}  // namespace traceevt
