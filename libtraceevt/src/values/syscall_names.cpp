#include <algorithm>

#include "values/syscall_names.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "names/syscall_table.hpp"
#include "print/error_names.hpp"

namespace traceevt {
namespace {

/// From `uname`, or from a system of events that only one architecture has.
std::string_view machine_of(const Catalog& catalog) {
    const std::vector<std::string_view> words = split(parts_of(catalog).uname, ' ');
    if (words.size() >= 4) return words.back();
    for (const EventType* type : catalog.event_types()) {
        if (type->system() == "x86_fpu" || type->system() == "irq_vectors") return "x86";
        if (type->system() == "s390") return "s390";
        if (type->system() == "powerpc") return "ppc";
    }
    return "";
}

/// A 32-bit recorder can be told a 32-bit machine by a 64-bit kernel, so the width is the kernel's own.
std::string architecture_of(const Catalog& catalog) {
    const std::string_view machine = machine_of(catalog);
    const bool is_wide = catalog.abi().long_size == 8;
    const bool is_little = catalog.abi().order == ByteOrder::Little;
    if (machine.contains("86")) return is_wide ? "x86_64" : "x86";
    if (machine.starts_with("arm") || machine.starts_with("aarch64")) return is_wide ? "aarch64" : "arm";
    if (machine.starts_with("s390")) return is_wide ? "s390x" : "s390";
    if (machine.starts_with("ppc")) return fmt::format("ppc{}{}", is_wide ? "64" : "", is_little ? "le" : "");
    if (machine.starts_with("mips")) return fmt::format("mips{}{}", is_little ? "el" : "", is_wide ? "64" : "");
    return std::string{machine};
}

}  // namespace

std::string_view syscall_of(const EventType& type) {
    std::string_view name = type.name();
    return type.system() == "syscalls" && (take_prefix(name, "sys_enter_") || take_prefix(name, "sys_exit_")) ? name
                                                                                                              : "";
}

SyscallNames::SyscallNames(const Catalog& catalog) : architecture_(architecture_of(catalog)) {}

std::string SyscallNames::name(std::int32_t number) const {
    const std::string known = syscall_in_table(architecture_, number);
    return known.empty() ? fmt::format("syscall_{}", number) : known;
}

std::string_view SyscallNames::why_unnamed() const {
    if (!has_syscall_tables()) return "this build has no libseccomp";
    return architecture_.empty() ? "the trace does not tell its architecture" : "";
}

std::string SyscallNames::error(std::int64_t result) const {
    constexpr std::int64_t kLastOfAllArchitectures = 34;
    constexpr std::int64_t kFirstInsideKernel = 512;
    const bool has_own_numbers = std::ranges::any_of(std::array{"alpha", "mips", "parisc", "sparc"},
                                                     [&](const char* name) { return architecture_.starts_with(name); });
    const bool is_shared = !has_own_numbers || -result <= kLastOfAllArchitectures || -result >= kFirstInsideKernel;
    const std::string_view known = is_shared ? error_name(static_cast<std::uint64_t>(-result)) : "";
    return known.empty() ? fmt::format("errno {}", -result) : std::string{known};
}

}  // namespace traceevt
