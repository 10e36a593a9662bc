#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace traceevt {

/// The text of tracefs's `printk_formats`: trace_printk formats, and constant strings that events point to.
class PrintkStrings {
public:
    struct Entry {
        std::string escaped;
        std::string text;
    };

    PrintkStrings() = default;
    explicit PrintkStrings(std::string printk_formats);

    [[nodiscard]] std::optional<std::string_view> find(std::uint64_t address) const;
    [[nodiscard]] const std::map<std::uint64_t, Entry>& entries() const { return entries_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    /// The lines for these addresses alone.
    [[nodiscard]] std::string text_for(const std::set<std::uint64_t>& addresses) const;

private:
    std::string text_;
    std::map<std::uint64_t, Entry> entries_;
};

}  // namespace traceevt
