// Ctrl-C for work that runs without the interpreter. Python's own handler only sets a flag, which nothing looks at
// while a pass searches a large trace for its next event.
#pragma once

#include <stop_token>

#include "bindings.hpp"

namespace traceevt::python {

/// Lets Ctrl-C stop one pass.
class Interruptible {
public:
    /// Sets `selection.stop`. It needs the GIL.
    explicit Interruptible(Selection& selection);

    /// While one lives, SIGINT also stops the pass. That holds where Python would raise KeyboardInterrupt, and in
    /// threads that Python does not know, in which a query engine reads on its behalf.
    class Watch {
    public:
        explicit Watch(Interruptible& pass);
        Watch(const Watch&) = delete;
        Watch& operator=(const Watch&) = delete;
        ~Watch();

    private:
        std::stop_source* watched_ = nullptr;
    };

    /// Calls `work` without the GIL, which the caller holds. Ctrl-C comes out as KeyboardInterrupt.
    template <class Work>
    auto run(const Work& work) {
        const Watch watch{*this};
        raise_pending_signals();
        try {
            const py::gil_scoped_release released;
            return work();
        } catch (const Error& error) {
            if (error.kind() == Error::Kind::Cancelled) raise_pending_signals();
            throw;
        }
    }

    /// Only there does Python run signal handlers.
    [[nodiscard]] bool is_in_main_thread() const { return PyThread_get_thread_ident() == main_thread_; }
    /// A program with a handler of its own may not want its work stopped.
    [[nodiscard]] bool has_default_handler() const { return has_default_handler_; }
    /// Runs Python's handlers, and throws what they raise. It needs the GIL.
    static void raise_pending_signals() {
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }

private:
    std::stop_source source_;
    unsigned long main_thread_;
    bool has_default_handler_;
};

/// For a job that is done in one call: `work(selection)`.
template <class Work>
auto run_interruptibly(Selection selection, const Work& work) {
    return Interruptible{selection}.run([&] { return work(selection); });
}

}  // namespace traceevt::python
