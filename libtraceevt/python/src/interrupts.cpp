#include "interrupts.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <set>
#include <thread>

namespace traceevt::python {
namespace {

/// Stands before the process's own handler of SIGINT while any pass is watched. A signal handler may not take locks,
/// so a thread asks for the stops.
class SignalRelay {
public:
    /// It is never freed, since its thread never ends. A forked child has no threads, and so makes a new one.
    static SignalRelay& of_this_process() {
        SignalRelay* relay = current.load();
        if (relay != nullptr && relay->process_ == getpid()) return *relay;
        auto made = std::make_unique<SignalRelay>();
        if (relay != nullptr) made->previous_ = relay->previous_;
        return current.compare_exchange_strong(relay, made.get()) ? *made.release() : *relay;
    }

    SignalRelay() { sem_init(&signalled_, 0, 0); }

    void add(std::stop_source* source) {
        const std::scoped_lock lock{mutex_};
        if (!has_thread_) std::thread{[this] { relay_signals(); }}.detach();
        has_thread_ = true;
        if (sources_.empty()) install();
        sources_.insert(source);
    }

    void remove(std::stop_source* source) {
        const std::scoped_lock lock{mutex_};
        // A signal must not wait for the thread, and then stop a later pass.
        stop_all_if_signalled();
        sources_.erase(source);
        if (sources_.empty() && is_ours(handler_now())) sigaction(SIGINT, &previous_, nullptr);
    }

private:
    using Action = struct sigaction;

    static Action handler_now() {
        Action action{};
        sigaction(SIGINT, nullptr, &action);
        return action;
    }
    static bool is_ours(const Action& action) { return action.sa_sigaction == on_signal; }

    void install() {
        is_signalled_ = false;
        Action action = handler_now();
        if (is_ours(action) || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return;
        previous_ = action;
        action.sa_sigaction = on_signal;
        action.sa_flags |= SA_SIGINFO;
        sigaction(SIGINT, &action, nullptr);
    }

    static void on_signal(int number, siginfo_t* info, void* context) {
        SignalRelay& relay = *current.load();
        // A library that is imported during a pass may take this for the handler before its own, which makes a circle.
        if (relay.is_handling_.exchange(true)) return PyErr_SetInterrupt();
        const int saved_errno = errno;
        // Python's flag is set first, so that it is there when the pass has stopped.
        if ((relay.previous_.sa_flags & SA_SIGINFO) != 0) {
            relay.previous_.sa_sigaction(number, info, context);
        } else {
            relay.previous_.sa_handler(number);
        }
        relay.is_signalled_ = true;
        sem_post(&relay.signalled_);
        relay.is_handling_ = false;
        errno = saved_errno;
    }

    [[noreturn]] void relay_signals() {
        while (true) {
            sem_wait(&signalled_);
            const std::scoped_lock lock{mutex_};
            stop_all_if_signalled();
        }
    }

    void stop_all_if_signalled() {
        if (!is_signalled_.exchange(false)) return;
        for (std::stop_source* source : sources_) source->request_stop();
    }

    static inline std::atomic<SignalRelay*> current = nullptr;

    pid_t process_ = getpid();
    Action previous_{};
    sem_t signalled_{};
    std::atomic<bool> is_signalled_ = false;
    std::atomic<bool> is_handling_ = false;
    std::mutex mutex_;
    bool has_thread_ = false;
    std::set<std::stop_source*> sources_;
};

bool raises_keyboard_interrupt() {
    const py::module_ signal = py::module_::import("signal");
    return signal.attr("getsignal")(SIGINT).is(signal.attr("default_int_handler"));
}

}  // namespace

Interruptible::Interruptible(Selection& selection)
    : main_thread_(py::module_::import("threading").attr("main_thread")().attr("ident").cast<unsigned long>()),
      has_default_handler_(raises_keyboard_interrupt()) {
    selection.stop = source_.get_token();
}

Interruptible::Watch::Watch(Interruptible& pass) {
    if (!pass.has_default_handler_) return;
    if (!pass.is_in_main_thread() && PyGILState_GetThisThreadState() != nullptr) return;
    SignalRelay::of_this_process().add(&pass.source_);
    watched_ = &pass.source_;
}

Interruptible::Watch::~Watch() {
    if (watched_ != nullptr) SignalRelay::of_this_process().remove(watched_);
}

}  // namespace traceevt::python
