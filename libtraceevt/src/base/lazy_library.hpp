// Loading a library with all that it needs takes as long as a small report does, so those that few runs use are loaded
// when they are first called.
#pragma once

#include <dlfcn.h>

#include <traceevt/error.hpp>

namespace traceevt {

/// It stays loaded.
class LazyLibrary {
public:
    /// Throws Error, which says that `purpose` needs it.
    LazyLibrary(const char* soname, const std::string& purpose) : handle_(dlopen(soname, RTLD_NOW | RTLD_LOCAL)) {
        if (handle_ == nullptr) throw Error(purpose + " needs " + soname + ", which is not installed");
    }

    template <class Function>
    Function* find(const char* name) const {
        void* address = dlsym(handle_, name);
        if (address == nullptr) throw Error(std::string{"an installed library is too old to have "} + name);
        return reinterpret_cast<Function*>(address);
    }

private:
    void* handle_;
};

/// Declares a member that has the function's name and type, in a class that derives from LazyLibrary.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TRACEEVT_LAZY_CALL(name) decltype(::name)* name = find<decltype(::name)>(#name)

}  // namespace traceevt
