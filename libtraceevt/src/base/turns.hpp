#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace traceevt {

/// Lets threads through one step in the order of their numbers, which count from 0 with none left out.
class Turns {
public:
    /// Once it is cancelled, `step` is not called.
    template <class Step>
    void take(std::uint64_t turn, const Step& step) {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return next_ == turn || is_cancelled_; });
        if (is_cancelled_) return;
        step();
        ++next_;
        lock.unlock();
        changed_.notify_all();
    }

    void cancel() {
        const std::scoped_lock lock{mutex_};
        is_cancelled_ = true;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::uint64_t next_ = 0;
    bool is_cancelled_ = false;
};

}  // namespace traceevt
