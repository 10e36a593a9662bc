// The inside of a tracecmd_input. These files reach a tep_handle only through its C calls, since in the drop-in that is
// another library.
#pragma once

#include <trace-cmd/trace-cmd.h>

#include <deque>
#include <traceevt/record_blocks.hpp>
#include <traceevt/recorder_facts.hpp>

#include "boundary.hpp"

namespace traceevt::compat {

/// A tep_handle that knows one boot of a traced kernel, with its plugins.
class LoadedKernel {
public:
    /// `last_boot_info` is empty for the present boot.
    LoadedKernel(const Trace& trace, const RecorderFacts& facts, const std::string& last_boot_info, int open_flags);
    LoadedKernel(const LoadedKernel&) = delete;
    LoadedKernel& operator=(const LoadedKernel&) = delete;
    ~LoadedKernel() { tep_unload_plugins(plugins_, tep_.get()); }

    [[nodiscard]] tep_handle* tep() const { return tep_.get(); }

private:
    std::unique_ptr<tep_handle, void (*)(tep_handle*)> tep_{tep_alloc(), tep_free};
    tep_plugin_list* plugins_ = nullptr;
};

/// What the handles of one file's instances share.
struct OpenFile {
    Trace trace;
    int flags = 0;
    RecorderFacts facts = recorder_facts(trace);
    std::vector<std::string> instances = trace.instances();
    std::shared_ptr<LoadedKernel> kernel = std::make_shared<LoadedKernel>(trace, facts, "", flags);
};

/// A place between two records of one CPU.
struct CpuPlace {
    /// Null before the first is loaded.
    std::shared_ptr<const RecordBlock> block;
    std::size_t block_index = 0;
    /// That of the record after the place.
    std::size_t index = 0;
};

struct Follower {
    /// Null for one of lost events.
    tep_event* event;
    tracecmd_event_func callback;
    void* data;
};

/// To standard error, if the program has asked for messages of that level.
void log_input(tep_loglevel level, const std::string& message);

}  // namespace traceevt::compat

struct tracecmd_filter {
    using Rules = std::unique_ptr<tep_event_filter, void (*)(tep_event_filter*)>;

    Rules kept;
    Rules dropped;
    /// Null if the file has no such event.
    tep_event* stack_event;
    /// By CPU, whether the last event was delivered.
    std::vector<bool> was_kept;
};

struct tracecmd_cpu_map {
    /// Null once it is closed.
    tracecmd_input* guest;
    int cpu;
    int host_pid;
    void* priv;
};

struct tracecmd_input {
    using Record = traceevt::RecordBlock::Record;

    /// The record after a CPU's place, or before it. Null if there is none. The place moves only to another block.
    [[gnu::always_inline]] const Record* peek(std::size_t cpu) {
        const traceevt::compat::CpuPlace& place = places[cpu];
        return place.block && place.index < place.block->records.size() ? &place.block->records[place.index]
                                                                        : enter_next_block(cpu);
    }
    const Record* peek_back(std::size_t cpu);
    /// Describes the record after the place.
    void describe(tep_record& out, std::size_t cpu, const traceevt::compat::CpuPlace& place) const;
    [[nodiscard]] tep_handle* tep() const { return kernel->tep(); }

    std::shared_ptr<const traceevt::compat::OpenFile> file;
    std::string instance;
    std::shared_ptr<traceevt::compat::LoadedKernel> kernel;
    /// Both are there after `tracecmd_init_data`.
    std::optional<traceevt::RecordBlocks> blocks;
    std::vector<traceevt::compat::CpuPlace> places;
    bool has_met_damage = false;
    long long time_offset = 0;
    int descriptor = -1;
    void* priv = nullptr;
    std::vector<traceevt::compat::Follower> followers;
    std::optional<tracecmd_filter> filter;
    /// Those of all guests of its host.
    std::shared_ptr<std::deque<tracecmd_cpu_map>> cpu_maps;

private:
    const Record* enter_next_block(std::size_t cpu);
};
