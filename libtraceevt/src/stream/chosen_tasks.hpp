#pragma once

#include <algorithm>
#include <traceevt/catalog.hpp>
#include <unordered_map>

namespace traceevt {

/// The tasks of one capture that `--pid` and `--comm` pick, and the names that only its records tell.
class ChosenTasks {
public:
    ChosenTasks(const Catalog& catalog, std::vector<std::int32_t> pids, std::vector<std::string> names);

    /// Takes a name from a scheduler event. Each pid's first counts, unless it has a saved one.
    void learn(std::int32_t pid, std::string_view name);
    /// For a name that a task had only for a while, as before an exec. Call it after all that is to be learnt.
    void add_former_name(std::int32_t pid, std::string_view name);

    [[nodiscard]] bool is_everyone() const { return is_everyone_; }
    [[nodiscard]] bool has_names() const { return !names_.empty(); }
    [[nodiscard]] bool asks_for(std::string_view name) const { return std::ranges::count(names_, name) != 0; }
    /// A record that brings its task's name goes by that, and not by the pid's.
    [[nodiscard]] bool has(std::int32_t pid, std::string_view own_name = {}) const {
        if (std::ranges::binary_search(pids_, pid)) return true;
        return own_name.empty() ? std::ranges::binary_search(named_pids_, pid) : asks_for(own_name);
    }
    /// Empty if the pid has a saved name, or none.
    [[nodiscard]] std::string_view learnt_name(std::int32_t pid) const;
    /// Whether any task is known to have had that name.
    [[nodiscard]] bool has_found(std::string_view name) const {
        return std::ranges::count(found_, name) + std::ranges::count(formerly_found_, name) != 0;
    }

private:
    void add_named(std::int32_t pid, std::string_view name, std::vector<std::string>& found);

    const Catalog* catalog_;
    bool is_everyone_;
    std::vector<std::int32_t> pids_;
    std::vector<std::string> names_;
    std::vector<std::int32_t> named_pids_;
    std::vector<std::string> found_;
    std::vector<std::string> formerly_found_;
    std::unordered_map<std::int32_t, std::string> learnt_;
};

}  // namespace traceevt
