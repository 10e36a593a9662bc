// What depends on the traced kernel's version, and how to tell it when the file does not say.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "schema/common_fields.hpp"

namespace traceevt {

std::optional<Release> stated_release(const Catalog& catalog) {
    const auto words = split(parts_of(catalog).uname, ' ');
    if (words.size() < 3) return std::nullopt;
    std::string_view rest = words[2];
    const auto major = parse_integer<unsigned>(take_until(rest, '.'));
    const auto minor = parse_integer<unsigned>(rest.substr(0, rest.find_first_not_of("0123456789")));
    return major && minor ? std::optional{Release{*major, *minor}} : std::nullopt;
}

Release likely_release(const Catalog& catalog) {
    if (const auto stated = stated_release(catalog)) return *stated;
    if (const auto hinted = parts_of(catalog).hinted_release) return *hinted;
    const auto declares = [&](std::string_view system, std::string_view name, std::string_view text) {
        const EventType* type = catalog.find(system, name);
        return type != nullptr && type->text().contains(text);
    };
    const bool has_syscalls = catalog.find("syscalls", "sys_enter_openat") != nullptr;
    if (declares("syscalls", "sys_enter_openat", "_val;")) return {6, 19};
    if (declares("ftrace", "function", " args[")) return has_syscalls ? Release{6, 15} : Release{6, 19};
    if (catalog.find("ftrace", "timerlat") != nullptr) return {5, 15};
    if (declares("ftrace", "function", "%pf")) return {4, 0};
    if (catalog.find("ftrace", "function") != nullptr) {
        return catalog.find("ftrace", "raw_data") != nullptr ? Release{5, 0} : Release{4, 9};
    }
    return has_syscalls ? Release{6, 12} : Release{6, 19};
}

void add_blk_type(Catalog& catalog) {
    // In the kernel's list of record types it follows the user stack.
    const EventType* before = catalog.find("ftrace", "user_stack");
    if (before == nullptr || body_of(*before) != nullptr || before->id() == UINT16_MAX) return;
    const auto id = static_cast<std::uint16_t>(before->id() + 1);
    if (catalog.find(id) != nullptr) return;
    const bool wide = likely_release(catalog) >= Release{6, 19};
    std::string text = fmt::format("name: blktrace\nID: {}\nformat:\n{}", id, common::kFormatLines);
    const auto add = [&](std::string_view declaration, int offset, int size) {
        text += fmt::format("\tfield:{};\toffset:{};\tsize:{};\tsigned:0;\n", declaration, offset, size);
    };
    add("u64 sector", 16, 8);
    add("u32 bytes", 24, 4);
    add(wide ? "u64 action" : "u32 action", wide ? 32 : 28, wide ? 8 : 4);
    add("u32 pid", wide ? 28 : 32, 4);
    add("u32 device", wide ? 40 : 36, 4);
    add("u32 cpu", wide ? 44 : 40, 4);
    add("u16 error", wide ? 48 : 44, 2);
    add("u16 pdu_len", wide ? 50 : 46, 2);
    add("u8 data[]", wide ? 64 : 48, 0);
    parts_of(catalog).blk_type = &catalog.add_format("ftrace", std::move(text));
}

}  // namespace traceevt
