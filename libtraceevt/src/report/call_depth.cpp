#include "report/call_depth.hpp"

namespace traceevt {

std::uint32_t NameNumbers::number_of(std::string_view name) {
    const std::scoped_lock lock{mutex_};
    return numbers_.try_emplace(name, numbers_.size() + 1).first->second;
}

std::uint32_t AddressNumbers::look_up(std::uint64_t address) {
    const std::optional<Symbol> symbol = environment_->symbol(address);
    return numbers_.add(symbol ? names_->number_of(symbol->name) : NameNumbers::kNone, address);
}

CallLevel CallDepth::level_of(CallNames call) {
    const auto [function, parent] = call;
    constexpr std::size_t kDeepest = 1024;
    if (parent == NameNumbers::kNone) return {};
    std::size_t level = names_.find(static_cast<wchar_t>(parent));
    if (level >= kDeepest) {
        level = 0;
        names_.resize(std::max<std::size_t>(names_.size(), 1));
        names_[0] = static_cast<wchar_t>(parent);
    }
    if (function == NameNumbers::kNone) return {level};
    if (level + 1 == names_.size()) names_.push_back(0);
    names_[level + 1] = static_cast<wchar_t>(function);
    return {level};
}

}  // namespace traceevt
