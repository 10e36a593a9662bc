#include "stream/chosen_tasks.hpp"

#include "catalog/parts.hpp"

namespace traceevt {

ChosenTasks::ChosenTasks(const Catalog& catalog, std::vector<std::int32_t> pids, std::vector<std::string> names)
    : catalog_(&catalog),
      is_everyone_(pids.empty() && names.empty()),
      pids_(std::move(pids)),
      names_(std::move(names)) {
    std::ranges::sort(pids_);
    for (const std::string& name : names_) {
        for (const std::int32_t pid : parts_of(catalog).tasks->pids_named(name)) add_named(pid, name, found_);
    }
}

void ChosenTasks::add_named(std::int32_t pid, std::string_view name, std::vector<std::string>& found) {
    named_pids_.insert(std::ranges::upper_bound(named_pids_, pid), pid);
    if (std::ranges::count(found, name) == 0) found.emplace_back(name);
}

void ChosenTasks::learn(std::int32_t pid, std::string_view name) {
    if (catalog_->task_name(pid) || !learnt_.try_emplace(pid, name).second) return;
    if (asks_for(name)) add_named(pid, name, found_);
}

void ChosenTasks::add_former_name(std::int32_t pid, std::string_view name) {
    // Otherwise `--comm sh` would pick every command that a shell has started.
    if (std::ranges::count(found_, name) == 0) add_named(pid, name, formerly_found_);
}

std::string_view ChosenTasks::learnt_name(std::int32_t pid) const {
    const auto found = learnt_.find(pid);
    return found == learnt_.end() ? std::string_view{} : found->second;
}

}  // namespace traceevt
