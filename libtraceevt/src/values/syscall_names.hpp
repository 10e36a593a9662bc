#pragma once

#include <traceevt/catalog.hpp>

namespace traceevt {

/// The call that an event of the system `syscalls` is of, such as `openat`. Empty for any other event.
std::string_view syscall_of(const EventType& type);

/// What the numbers of system calls and of their errors mean on the traced machine.
class SyscallNames {
public:
    explicit SyscallNames(const Catalog& catalog);

    /// Such as `openat`, or else `syscall_257`.
    [[nodiscard]] std::string name(std::int32_t number) const;
    /// Why no number gets a name. Empty if they do.
    [[nodiscard]] std::string_view why_unnamed() const;

    static bool is_error(std::int64_t result) { return result < 0 && result >= -kLastError; }
    /// For a result that is one: `ENOENT`, or else `errno 77`.
    [[nodiscard]] std::string error(std::int64_t result) const;

    /// On PowerPC a failed call returns a positive number and sets a flag, which only the raw exit takes into account.
    [[nodiscard]] bool named_exit_may_be_error(std::int64_t result) const {
        constexpr std::int64_t kLastForPrograms = 133;
        return result > 0 && result <= kLastForPrograms && architecture_.starts_with("ppc");
    }

private:
    static constexpr std::int64_t kLastError = 4095;

    /// As libseccomp names it. Empty if the trace does not tell.
    std::string architecture_;
};

}  // namespace traceevt
