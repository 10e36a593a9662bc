// The numbers of system calls, from libseccomp. The C libraries have this file without it.
#pragma once

#include <string>

namespace traceevt {

/// False in a build without libseccomp.
bool has_syscall_tables();
/// `architecture` is as libseccomp names it. Empty if either is not known.
std::string syscall_in_table(const std::string& architecture, int number);

}  // namespace traceevt
