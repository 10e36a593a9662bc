// Task names.
#include <algorithm>
#include <cerrno>

#include "handle.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

int name_task(tep_handle& tep, int pid, std::string_view name, bool replace) {
    const int error = or_else(ENOMEM, [&] {
        if (const auto known = tep.tasks_by_pid.find(pid); known != tep.tasks_by_pid.end()) {
            if (!replace) return EEXIST;
            known->second->name = name;
        } else {
            tep.tasks.push_back({pid, std::string{name}, tep.tasks.size()});
            tep.tasks_by_pid.emplace(pid, &tep.tasks.back());
        }
        return 0;
    });
    if (error != 0) errno = error;
    return error == 0 ? 0 : -1;
}

}  // namespace

int tep_parse_saved_cmdlines(tep_handle* tep, const char* buf) {
    return or_else(-1, [&] {
        for (const TaskName& task : parse_saved_cmdlines(buf)) {
            if (name_task(*tep, task.pid, task.name, false) != 0 && errno != EEXIST) return -1;
        }
        return 0;
    });
}

int tep_register_comm(tep_handle* tep, const char* comm, int pid) {
    return name_task(*tep, pid, comm == nullptr ? kUnnamedTask : comm, false);
}

int tep_override_comm(tep_handle* tep, const char* comm, int pid) {
    return name_task(*tep, pid, comm == nullptr ? kUnnamedTask : comm, true);
}

bool tep_is_pid_registered(tep_handle* tep, int pid) {
    return pid == 0 || tep->tasks_by_pid.contains(pid);
}

const char* tep_data_comm_from_pid(tep_handle* tep, int pid) {
    if (pid == 0) return "<idle>";
    const auto known = tep->tasks_by_pid.find(pid);
    return known == tep->tasks_by_pid.end() ? kUnnamedTask.data() : known->second->name.c_str();
}

tep_cmdline* tep_data_pid_from_comm(tep_handle* tep, const char* comm, tep_cmdline* next) {
    const auto first = tep->tasks.begin() + (next == nullptr ? 0 : static_cast<std::ptrdiff_t>(next->index + 1));
    const auto found = std::ranges::find(first, tep->tasks.end(), std::string_view{comm}, &tep_cmdline::name);
    return found == tep->tasks.end() ? nullptr : &*found;
}

int tep_cmdline_pid(tep_handle* /*tep*/, tep_cmdline* cmdline) {
    return cmdline == nullptr ? -1 : cmdline->pid;
}
