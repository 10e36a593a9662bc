#include "names/task_names.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace traceevt {

TaskNames::TaskNames(std::string saved_cmdlines) : text_(std::move(saved_cmdlines)) {
    constexpr std::size_t kKernelLongest = 15;
    for (std::string_view rest = text_; !rest.empty();) {
        const std::string_view line = take_until(rest, '\n');
        std::string_view name = line;
        const auto pid = parse_integer<std::int32_t>(take_until(name, ' '));
        if (pid && line.contains(' ')) {
            entries_.push_back({*pid, static_cast<std::uint32_t>(name.data() - text_.data()),
                                static_cast<std::uint32_t>(std::min(name.size(), kLongestTaskName))});
        } else if (!entries_.empty()) {
            // Names are not escaped, so one with a newline goes on in the next line.
            const auto joined = static_cast<std::size_t>(line.data() + line.size() - &text_[entries_.back().name]);
            if (!line.empty() && joined <= kKernelLongest) entries_.back().size = static_cast<std::uint32_t>(joined);
        }
    }
    std::ranges::stable_sort(entries_, {}, &Entry::pid);
}

std::optional<std::string_view> TaskNames::find(std::int32_t pid) const {
    if (pid == 0) return "<idle>";
    const auto found = std::ranges::lower_bound(entries_, pid, {}, &Entry::pid);
    if (found == entries_.end() || found->pid != pid) return std::nullopt;
    return name_of(*found);
}

std::vector<std::int32_t> TaskNames::pids() const {
    std::vector<std::int32_t> pids{0};
    for (const Entry& entry : entries_) pids.push_back(entry.pid);
    return pids;
}

std::vector<std::int32_t> TaskNames::pids_named(std::string_view name) const {
    std::vector<std::int32_t> pids;
    if (name == find(0)) pids.push_back(0);
    for (const Entry& entry : entries_) {
        if (name_of(entry) == name) pids.push_back(entry.pid);
    }
    return pids;
}

std::vector<TaskName> parse_saved_cmdlines(std::string text) {
    const TaskNames names{std::move(text)};
    std::vector<TaskName> tasks;
    for (const std::int32_t pid : names.pids()) {
        if (pid != 0 && (tasks.empty() || tasks.back().pid != pid))
            tasks.push_back({pid, std::string{*names.find(pid)}});
    }
    return tasks;
}

}  // namespace traceevt
