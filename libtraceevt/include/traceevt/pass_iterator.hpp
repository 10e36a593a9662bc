/// @file
/// How a range-based `for` goes through a pass.
#pragma once

#include <iterator>

namespace traceevt {

/// An input iterator over a pass whose `next()` gives an item, or null at the end.
template <class Pass, class Item>
class PassIterator {
public:
    using value_type = Item;                 ///< What it leads to.
    using difference_type = std::ptrdiff_t;  ///< As the standard library asks.

    /// The end.
    PassIterator() = default;
    /// It starts at the next item.
    explicit PassIterator(Pass& pass) : pass_(&pass), item_(pass.next()) {}

    /// The item that it is at.
    const Item& operator*() const noexcept { return *item_; }
    /// The same.
    const Item* operator->() const noexcept { return item_; }
    /// Moves on, after which the item before is no longer valid.
    PassIterator& operator++() {
        item_ = pass_->next();
        return *this;
    }
    /// The same.
    void operator++(int) { ++*this; }
    /// Whether it is at the end.
    bool operator==(std::default_sentinel_t /*end*/) const noexcept { return item_ == nullptr; }

private:
    Pass* pass_ = nullptr;
    const Item* item_ = nullptr;
};

}  // namespace traceevt
