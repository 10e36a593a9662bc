#include "names/syscall_table.hpp"

#ifdef TRACEEVT_HAS_SECCOMP
#include <seccomp.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#endif

namespace traceevt {

#ifdef TRACEEVT_HAS_SECCOMP

bool has_syscall_tables() {
    return true;
}

std::string syscall_in_table(const std::string& architecture, int number) {
    // 0 would stand for this host's, and libseccomp gives negative numbers to calls that an architecture lacks.
    const std::uint32_t token = seccomp_arch_resolve_name(architecture.c_str());
    if (token == 0 || number < 0) return "";
    const std::unique_ptr<char, decltype(&std::free)> name{seccomp_syscall_resolve_num_arch(token, number), &std::free};
    return name ? name.get() : "";
}

#else

bool has_syscall_tables() {
    return false;
}

std::string syscall_in_table(const std::string& /*architecture*/, int /*number*/) {
    return "";
}

#endif

}  // namespace traceevt
