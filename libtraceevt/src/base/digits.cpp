#include "base/digits.hpp"

namespace traceevt::digits {

constinit const std::array<std::uint32_t, 10000> kFourDigits = []() noexcept {
    std::array<std::uint32_t, 10000> table{};
    for (std::uint32_t i = 0; i < table.size(); ++i)
        table[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
    return table;
}();

}  // namespace traceevt::digits
