#pragma once

#include <atomic>
#include <functional>
#include <memory>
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

    using Pointer = std::shared_ptr<const T>;
    /// `exchange` gets the value when it is made, and may give an equal one to use in its place.
    void share_by(std::function<Pointer(Pointer)> exchange) { exchange_ = std::move(exchange); }

    const T& operator*() const {
        if (const T* value = ready_.load(std::memory_order_acquire) ? &*value_ : nullptr) return *value;
        asked_ = true;
        const std::scoped_lock lock{making_};
        if (!ready_) {
            value_ = Pointer{new T(make_ ? make_() : T{})};
            if (exchange_) value_ = exchange_(std::move(value_));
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
    std::function<Pointer(Pointer)> exchange_;
    mutable Pointer value_;
    mutable std::atomic<bool> ready_ = false;
    mutable std::atomic<bool> asked_ = false;
    mutable std::mutex making_;
};

}  // namespace traceevt
