#pragma once

#include <map>

#include "base/cache.hpp"

namespace traceevt {

/// An ordered map from numbers, such as pids, that is as quick to ask as a Cache. Its values stay where they are.
template <class Value>
class CachedMap {
public:
    /// Adds it if it is not there.
    [[gnu::always_inline]] Value& operator[](std::uint64_t key) {
        Value* const* found = cache_.find(key);
        return found != nullptr ? **found : from_map(key);
    }

    [[nodiscard]] std::size_t size() const { return values_.size(); }
    [[nodiscard]] auto begin() { return values_.begin(); }
    [[nodiscard]] auto end() { return values_.end(); }

private:
    [[gnu::noinline]] Value& from_map(std::uint64_t key) { return *cache_.add(&values_[key], key); }

    std::map<std::uint64_t, Value> values_;
    Cache<Value*, 20> cache_;
};

}  // namespace traceevt
