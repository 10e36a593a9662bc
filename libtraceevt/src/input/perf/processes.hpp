#pragma once

#include "input/perf/address_space.hpp"
#include "input/perf/map_record.hpp"

namespace traceevt::perf {

using TaskName = std::array<char, 16>;
using SpacePointer = std::shared_ptr<const AddressSpace>;

/// The threads' names and the processes' maps, as they are after the records that it has seen.
class Processes {
public:
    explicit Processes(const PerfFile& file) : file_(&file) {}

    /// In order of time. It passes over those that change nothing.
    void see(const RawRecord& record);

    /// Empty if it is not known.
    [[nodiscard]] const TaskName& name_of(std::int32_t tid);
    /// Call it for each sample, before `key_of`.
    void turn_to(std::int32_t pid, Mode mode);
    [[nodiscard]] std::uint64_t key_of(std::uint64_t address, Mode mode) {
        if (mode == Mode::Kernel) return kernel_functions_.mappings().empty() ? address : kernel_key_of(address);
        const Mapping& near = recent_maps_[recent_map_];
        return near.holds(address) && mode == Mode::User ? near.file->key_of(near.offset_of(address))
                                                         : find_key(address, mode);
    }
    [[nodiscard]] const AddressSpace& kernel() const { return kernel_; }

    /// If it is set, it gets a process's maps before any of them goes away.
    std::function<void(std::int32_t pid, const SpacePointer&)> on_replace;
    /// Calls that for each process.
    void replace_all();

private:
    struct Process {
        /// A child shares its parent's until one of them maps something.
        std::shared_ptr<AddressSpace> space = std::make_shared<AddressSpace>();
        /// The kernel's stack still leads to the old program until the new one runs.
        SpacePointer before_exec;
    };

    void see_map(const MapRecord& map);
    void see_kernel_function(Words words);
    void replace(std::int32_t pid, Process process);
    [[nodiscard]] Mapping mapping_of(const MapRecord& map) const;
    [[nodiscard]] std::uint64_t kernel_key_of(std::uint64_t address) const;
    std::uint64_t find_key(std::uint64_t address, Mode mode);

    const PerfFile* file_;
    std::unordered_map<std::int32_t, TaskName> names_;
    std::unordered_map<std::int32_t, Process> processes_;
    AddressSpace kernel_;
    AddressSpace kernel_functions_;

    std::optional<std::int32_t> recent_tid_;
    TaskName recent_name_{};
    std::optional<std::int32_t> recent_pid_;
    Process* process_ = nullptr;
    /// Of that process. A chain goes back and forth between a program and a library.
    std::array<Mapping, 2> recent_maps_{};
    std::size_t recent_map_ = 0;
};

}  // namespace traceevt::perf
