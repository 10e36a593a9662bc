// perf.data, in file and pipe form. The numbers here are those of linux/perf_event.h and perf's format document.
#pragma once

#include <unordered_map>

#include "input/capture.hpp"

namespace traceevt {

class CodeFiles;
namespace pt {
struct HardwareTrace;
}

/// One event that perf opened.
struct PerfEvent {
    static constexpr std::uint32_t kTracepoint = 2;

    std::string name;
    std::uint32_t type = 0;
    std::uint64_t config = 0;
    /// The period, or 0 in frequency mode, where there is no fixed one.
    std::uint64_t fixed_period = 0;
    std::uint64_t sample_type = 0;
    std::uint64_t read_format = 0;
    bool inherited = false;
    /// Whether records other than samples end in a task, time and CPU.
    bool stamps_all = false;

    /// False for one that is only read when another is sampled.
    bool is_sampled = true;
    bool records_maps = false;
    /// Its samples' `addr` is where the branch at their `ip` led.
    bool is_branch = false;

    /// The index of its group's leader, if it is in a group.
    std::optional<std::size_t> leader;
    std::string group_name;
    /// For samples that hold no tracepoint's record: the format that was made for them.
    const EventType* made_type = nullptr;
};

struct PerfFile {
    /// These two take offsets that count on through `thread_files`.
    [[nodiscard]] Damage damage(Damage::Kind kind, std::uint64_t offset, std::string cause) const;
    [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t size) const;

    SourcePointer source;
    ByteOrder order = ByteOrder::Little;
    bool is_pipe_form = false;
    std::uint64_t data_offset = 0;
    std::uint64_t data_size = 0;
    std::vector<PerfEvent> events;
    /// Whether all events' samples have the same fields up to their time, as they mostly do.
    bool starts_alike = false;
    /// From a counter's id to its event's index.
    std::unordered_map<std::uint64_t, std::size_t> ids;
    /// `perf record --threads` writes the records of each of its threads to a file that has nothing else.
    std::vector<SourcePointer> thread_files;
    bool says_it_is_folder = false;
    /// As perf names it. Empty if it does not.
    std::string processor;
    std::string host;
    /// By path, in hexadecimal.
    std::map<std::string, std::string, std::less<>> build_ids;
    /// Null if maps were not recorded.
    std::shared_ptr<CodeFiles> code;
    /// Null unless it is to be decoded.
    std::shared_ptr<const pt::HardwareTrace> hardware;
};

bool is_perf_data(std::string_view start);
/// `folder` is that of `perf record --threads` or `--kcore`, if `source` is its file `data`.
void read_perf_data(Capture& capture, const SourcePointer& source, const OpenOptions& options,
                    const std::filesystem::path& folder = {});

}  // namespace traceevt
