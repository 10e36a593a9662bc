#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

namespace traceevt {

/// A value that is made on first use, by whichever thread comes first.
template <class T>
class Lazy {
public:
    Lazy() = default;
    explicit Lazy(std::function<T()> make) : make_(std::move(make)) {}

    /// Not for use while other threads read.
    void reset(std::function<T()> make) {
        make_ = std::move(make);
        ready_ = false;
    }

    const T& operator*() const {
        if (const T* value = ready_.load(std::memory_order_acquire) ? &*value_ : nullptr) return *value;
        asked_ = true;
        const std::scoped_lock lock{making_};
        if (!ready_) {
            value_.emplace(make_ ? make_() : T{});
            ready_.store(true, std::memory_order_release);
        }
        return *value_;
    }
    /// Makes the value, unless another thread is doing so. Threads that need two values can thus make one each.
    void make_unless_busy() const {
        if (ready_.load(std::memory_order_acquire) || asked_.exchange(true)) return;
        **this;
    }
    [[nodiscard]] bool is_made() const { return ready_.load(std::memory_order_acquire); }
    const T* operator->() const { return &**this; }

private:
    std::function<T()> make_;
    mutable std::optional<T> value_;
    mutable std::atomic<bool> ready_ = false;
    mutable std::atomic<bool> asked_ = false;
    mutable std::mutex making_;
};

}  // namespace traceevt
