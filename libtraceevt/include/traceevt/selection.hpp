/// @file
/// Which events a pass is about, and how it runs.
#pragma once

#include <map>
#include <stop_token>
#include <traceevt/error.hpp>
#include <vector>

namespace traceevt {

class EventType;

/// More filters, for one of several merged files.
struct FileFilters {
    std::vector<std::string> filters = {};   ///< Added to `Selection::filters`.
    std::vector<std::string> excluded = {};  ///< Added to `Selection::excluded`.
};

/// Each member that is set narrows the choice. A selection picks results and does not change them: names, waits and
/// self times come from all events. Only the window limits what is read.
///
/// The functions in it are called by one thread at a time. What one throws ends the pass.
struct Selection {
    /// Of the catalog of any of the Trace's files. With these set, no event of another type is delivered.
    std::vector<const EventType*> types = {};
    /// As for the command's `-F`, such as `sched_switch: next_pid == 1`. If there are any, an event must match one.
    std::vector<std::string> filters = {};
    /// As for `-v -F`. An event must match none.
    std::vector<std::string> excluded = {};
    /// As for `--pid`: events of these tasks, and those that wake or switch to them.
    std::vector<std::int32_t> pids = {};
    /// As for `--comm`: the same by name.
    std::vector<std::string> task_names = {};
    /// Empty means all.
    std::vector<std::uint32_t> cpus = {};
    /// The top instance is named "".
    std::optional<std::string> instance = {};
    /// The window's first time. In a large trace it is found by a search, not a scan.
    std::uint64_t from = 0;
    /// The window's last time.
    std::uint64_t to = UINT64_MAX;
    /// Whether `Trace::events` and `Trace::for_each_batch` also deliver the gaps where events were lost.
    bool losses = false;
    /// Is called for each damaged part. Without it everything intact is still delivered, and then the first damage
    /// is thrown as an Error. For `Trace::events` it runs in the thread that iterates.
    DamageHandler on_damage = {};
    /// 0 means the cores that the process may use. That is the default, except for `Trace::events`, which has 1.
    /// Results are the same for any number.
    std::optional<unsigned> threads = {};

    /// As for `-I`.
    bool without_hard_interrupts = false;
    /// As for `-S`.
    bool without_soft_interrupts = false;
    /// By a file's place among those that were merged.
    std::map<std::size_t, FileFilters> file_filters = {};
    /// Hears how many bytes of input are done, and how many there are. For a pipe the second is 0.
    std::function<void(std::uint64_t done, std::uint64_t total)> on_progress = {};
    /// Hears of what is no fault but worth knowing, such as a name that no task has.
    std::function<void(const std::string&)> on_notice = {};
    /// Once a stop is requested, from any thread, the pass soon throws an Error of the kind `Cancelled`.
    std::stop_token stop = {};
};

}  // namespace traceevt
