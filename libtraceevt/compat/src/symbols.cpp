// Symbols and constant strings.
#include "handle.hpp"
#include "sequence.hpp"
#include "symbol_source.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

Function known_function(tep_handle* tep, std::uint64_t address) {
    return or_else(Function{}, [&] { return tep->kernel.function_at(address); });
}

}  // namespace

int tep_parse_kallsyms(tep_handle* tep, const char* kallsyms) {
    return or_else(-1, [&] {
        tep->kernel.add_symbols(kallsyms);
        return 0;
    });
}

void traceevt_compat_set_symbol_source(tep_handle* tep, std::function<std::string()>& source) {
    tep->kernel.set_symbol_source(std::move(source));
}

int tep_register_function(tep_handle* tep, char* name, unsigned long long addr, char* mod) {
    return or_else(-1, [&] {
        std::string line = hex_digits(addr, 16);
        line.append(" t ").append(name);
        if (mod != nullptr) line.append("\t[").append(mod).append("]");
        tep->kernel.add_symbols(line);
        return 0;
    });
}

int tep_get_function_count(tep_handle* tep) {
    if (tep == nullptr) return 0;
    return or_else(0, [&] { return static_cast<int>(tep->kernel.catalog().symbol_count()); });
}

int tep_set_function_resolver(tep_handle* tep, tep_func_resolver_t* func, void* priv) {
    tep->kernel.set_resolver(func, priv);
    return 0;
}

void tep_reset_function_resolver(tep_handle* tep) {
    tep->kernel.set_resolver(nullptr, nullptr);
}

const char* tep_find_function(tep_handle* tep, unsigned long long addr) {
    return known_function(tep, addr).name;
}

unsigned long long tep_find_function_address(tep_handle* tep, unsigned long long addr) {
    return known_function(tep, addr).start;
}

int tep_find_function_info(tep_handle* tep, unsigned long long addr, const char** name, unsigned long long* start,
                           unsigned long* size) {
    const Function function = known_function(tep, addr);
    if (function.name == nullptr) return 0;
    if (name != nullptr) *name = function.name;
    if (start != nullptr) *start = function.start;
    if (size != nullptr) *size = static_cast<unsigned long>(function.size);
    return 1;
}

void tep_print_funcs(tep_handle* tep) {
    std::fputs(or_else(std::string{}, [&] { return tep->kernel.catalog().symbols_listing(); }).c_str(), stdout);
}

void tep_print_printk(tep_handle* tep) {
    std::fputs(or_else(std::string{}, [&] { return tep->kernel.catalog().strings_listing(); }).c_str(), stdout);
}

int tep_parse_last_boot_info(tep_handle* tep, const char* lbi) {
    if (tep == nullptr || lbi == nullptr) return -1;
    return or_else(-1, [&] {
        tep->kernel.set_last_boot_info(lbi);
        return 0;
    });
}

int tep_load_modules(tep_handle* tep, char* modules, size_t size) {
    if (tep == nullptr || modules == nullptr) return -1;
    return or_else(-1, [&] {
        tep->kernel.set_modules(text_at(modules, size));
        return 0;
    });
}

int tep_parse_printk_formats(tep_handle* tep, const char* buf) {
    return or_else(-1, [&] {
        tep->kernel.add_strings(buf);
        return 0;
    });
}

int tep_register_print_string(tep_handle* tep, const char* fmt, unsigned long long addr) {
    return or_else(-1, [&] {
        // Callers pass it bare, or quoted as printk_formats has it.
        std::string_view text = fmt;
        if (text.starts_with('"')) {
            text.remove_prefix(1);
            if (text.ends_with('"')) text.remove_suffix(1);
        }
        std::string line = "0x" + hex_digits(addr) + " : \"";
        for (const char& c : text) line += c == '\n' ? "\\n" : std::string_view{&c, 1};
        tep->kernel.add_strings(line + '"');
        return 0;
    });
}
