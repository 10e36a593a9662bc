#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "base/cache.hpp"
#include "base/limits.hpp"
#include "base/strings.hpp"

namespace traceevt {

/// The names in lists such as `dev,rwbs`.
inline std::vector<std::string> key_names(const std::vector<std::string>& lists) {
    std::vector<std::string> names;
    for (const std::string& list : lists) {
        for (const std::string_view name : split(list, ',')) names.emplace_back(name);
    }
    return names;
}

/// The rows of `--by`. A key is looked up as a number, and spelt only once.
template <class Sum>
class KeyRows {
public:
    using Key = std::vector<std::string>;

    template <class Spell>
    [[gnu::always_inline]] Sum& of(std::uint64_t number, const Spell& spell) {
        Sum* const* known = cache_.find(number);
        if (known != nullptr) return **known;
        const auto row = rows_.find(number);
        return *cache_.add(row != rows_.end() ? row->second : add(number, spell()), number);
    }

    [[nodiscard]] const std::map<Key, Sum>& sums() const { return sums_; }

private:
    Sum* add(std::uint64_t number, Key key) {
        if (rows_.size() < limits::kDistinctKeys) return rows_[number] = &sums_[std::move(key)];
        if (const auto same = sums_.find(key); same != sums_.end()) return &same->second;
        Key others(key.size());
        others[0] = "(others, past the limit)";
        return &sums_[others];
    }

    /// Several numbers can have one spelling.
    std::map<Key, Sum> sums_;
    std::unordered_map<std::uint64_t, Sum*> rows_;
    Cache<Sum*, 18> cache_;
};

}  // namespace traceevt
