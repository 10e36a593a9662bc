// Which of a host's threads run its guests' CPUs.
#include <algorithm>

#include "input.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

template <class Test>
tracecmd_cpu_map* cpu_map_where(const tracecmd_input* handle, const Test& test) {
    if (handle == nullptr || !handle->cpu_maps) return nullptr;
    const auto found = std::ranges::find_if(*handle->cpu_maps, test);
    return found == handle->cpu_maps->end() ? nullptr : &*found;
}

}  // namespace

unsigned long long tracecmd_get_traceid(tracecmd_input* handle) {
    return handle->file->facts.trace_id.value_or(0);
}

int tracecmd_get_guest_cpumap(tracecmd_input* handle, unsigned long long trace_id, const char** name, int* vcpu_count,
                              const int** cpu_pid) {
    const std::vector<RecorderFacts::Guest>& guests = handle->file->facts.guests;
    const auto guest = std::ranges::find(guests, trace_id, &RecorderFacts::Guest::trace_id);
    if (guest == guests.end()) return -1;
    if (name != nullptr) *name = guest->name.c_str();
    if (vcpu_count != nullptr) *vcpu_count = static_cast<int>(guest->threads.size());
    if (cpu_pid != nullptr) *cpu_pid = guest->threads.data();
    return 0;
}

int tracecmd_map_vcpus(tracecmd_input** handles, int nr_handles) {
    if (handles == nullptr || nr_handles < 1) return -1;
    return or_else(-1, [&] {
        const auto maps = handles[0]->cpu_maps = std::make_shared<std::deque<tracecmd_cpu_map>>();
        int guests = 0;
        for (tracecmd_input* guest : std::span{handles, static_cast<std::size_t>(nr_handles)}.subspan(1)) {
            int count = 0;
            const int* threads = nullptr;
            if (tracecmd_get_guest_cpumap(handles[0], tracecmd_get_traceid(guest), nullptr, &count, &threads) != 0)
                continue;
            ++guests;
            guest->cpu_maps = maps;
            for (int cpu = 0; cpu < count; ++cpu) {
                if (threads[cpu] >= 0) maps->push_back({guest, cpu, threads[cpu], nullptr});
            }
        }
        return guests;
    });
}

tracecmd_cpu_map* tracecmd_get_cpu_map(tracecmd_input* handle, int cpu) {
    return cpu_map_where(handle, [&](const tracecmd_cpu_map& map) { return map.guest == handle && map.cpu == cpu; });
}

tracecmd_cpu_map* tracecmd_map_find_by_host_pid(tracecmd_input* handle, int host_pid) {
    return cpu_map_where(handle, [&](const tracecmd_cpu_map& map) { return map.host_pid == host_pid; });
}

tracecmd_input* tracecmd_map_get_guest(tracecmd_cpu_map* map) {
    return map->guest;
}

int tracecmd_map_get_host_pid(tracecmd_cpu_map* map) {
    return map->host_pid;
}

void tracecmd_map_set_private(tracecmd_cpu_map* map, void* priv) {
    map->priv = priv;
}

void* tracecmd_map_get_private(tracecmd_cpu_map* map) {
    return map->priv;
}
