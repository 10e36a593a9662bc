#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <traceevt/catalog.hpp>
#include <vector>

namespace traceevt {

/// The kernel keeps 15 bytes of a name. A file that has more is cut here.
inline constexpr std::size_t kLongestTaskName = 40;

/// The text of tracefs's `saved_cmdlines`: one name for each pid, for the whole trace.
class TaskNames {
public:
    TaskNames() = default;
    explicit TaskNames(std::string saved_cmdlines);

    [[nodiscard]] std::optional<std::string_view> find(std::int32_t pid) const;
    [[nodiscard]] std::vector<std::int32_t> pids_named(std::string_view name) const;
    [[nodiscard]] std::vector<std::int32_t> pids() const;
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    struct Entry {
        std::int32_t pid;
        std::uint32_t name;
        std::uint32_t size;
    };

    [[nodiscard]] std::string_view name_of(const Entry& entry) const { return {&text_[entry.name], entry.size}; }

    std::string text_;
    std::vector<Entry> entries_;
};

}  // namespace traceevt
