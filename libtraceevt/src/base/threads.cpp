#include "base/threads.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/limits.hpp"

namespace traceevt {

static thread_local bool has_fellow_threads = false;

bool is_one_of_several_threads() {
    return has_fellow_threads;
}

std::uint64_t affordable_threads() {
    // The C library sets aside 64 MiB of addresses for each thread's heap, and twice that while it does so.
    constexpr std::uint64_t kAddressesPerThread = 256 * limits::kMiB;
    rlimit limit{};
    return getrlimit(RLIMIT_AS, &limit) == 0 ? std::max<std::uint64_t>(1, limit.rlim_cur / kAddressesPerThread)
                                             : limits::kThreads;
}

unsigned available_cores() {
    constexpr std::size_t kSetSize = limits::kCpus / CPU_SETSIZE;
    std::array<cpu_set_t, kSetSize> set{};
    if (sched_getaffinity(0, sizeof set, set.data()) != 0) return 1;
    return std::clamp(static_cast<unsigned>(CPU_COUNT_S(sizeof set, set.data())), 1U, limits::kThreads);
}

void run_on_threads(unsigned threads, const std::function<void()>& work, const std::function<void()>& stop) {
    std::mutex mutex;
    std::exception_ptr first;
    const auto guarded = [&] {
        const bool before = std::exchange(has_fellow_threads, threads > 1 && affordable_threads() > threads);
        try {
            work();
        } catch (...) {
            const std::scoped_lock lock{mutex};
            if (!first) first = std::current_exception();
            stop();
        }
        has_fellow_threads = before;
    };
    {
        std::vector<std::jthread> others;
        try {
            while (others.size() + 1 < std::min<std::uint64_t>(threads, affordable_threads()))
                others.emplace_back(guarded);
        } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same result.
        }
        guarded();
    }
    if (first) std::rethrow_exception(first);
}

}  // namespace traceevt
