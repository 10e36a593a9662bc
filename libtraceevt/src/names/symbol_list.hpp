#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace traceevt {

/// The lines of kallsyms as entries, in their order. It can read a text that is still growing.
struct SymbolList {
    struct Entry {
        std::uint64_t address;
        std::uint32_t name;  // An offset into the text, so lines of one address keep their order.
        // With these, a look-up never waits for the text.
        std::uint32_t name_size : 12;
        std::uint32_t is_code : 1;
        std::uint32_t module : 19;  // An index into `modules`.
    };

    /// Whether it is a linker mark such as `_stext`.
    static bool is_mark(std::string_view name);

    /// Makes room for the entries of a text of that size.
    void expect(std::size_t text_size);
    /// Reads the lines from `text_read` on. The text ends where a line does.
    void read(std::string_view text);
    void sort_by_address();

    std::vector<Entry> entries;
    std::vector<Entry> marks;
    /// The first is empty, for the kernel itself.
    std::vector<std::string> modules{1};
    std::map<std::string, std::uint32_t, std::less<>> module_indexes{{"", 0}};
    std::size_t text_read = 0;
};

}  // namespace traceevt
