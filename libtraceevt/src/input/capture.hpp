// An opened input of any kind: what describes its records, and where they are.
#pragma once

#include <map>
#include <traceevt/catalog.hpp>
#include <traceevt/info.hpp>
#include <traceevt/open_options.hpp>
#include <traceevt/recorder_facts.hpp>

#include "base/time_text.hpp"
#include "input/compression.hpp"
#include "input/corrections.hpp"
#include "input/damage_log.hpp"
#include "input/input_files.hpp"
#include "input/source.hpp"
#include "names/earlier_boot.hpp"

namespace traceevt {

struct PerfFile;
namespace text {
struct TextFile;
}

/// Where one CPU's sub-buffers are, or an instance's text.
struct CpuData {
    /// Bare pages do not tell.
    std::optional<std::uint32_t> cpu;
    SourcePointer source;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Compression compression = Compression::None;

    [[nodiscard]] bool is_compressed() const { return compression != Compression::None; }
    /// Where a byte of the block at `address` is in the file. In compressed data that is the chunk.
    [[nodiscard]] std::uint64_t file_offset(std::uint64_t address, std::size_t byte) const {
        return address + (is_compressed() ? 0 : byte);
    }
};

struct Instance {
    /// Empty for the top one.
    std::string name;
    /// Empty if it was not recorded.
    std::string clock;
    kbuf::Layout layout;
    /// By CPU. Those with no data may be missing.
    std::vector<CpuData> cpus;
    /// What a latency tracer leaves in place of records.
    std::optional<CpuData> text;
    /// The kernel's `stats` file of each CPU.
    std::map<std::uint32_t, std::string> statistics;
    std::string last_boot_info;
    /// If it holds the records of an earlier boot, where their addresses are now.
    std::optional<EarlierBoot> boot;

    [[nodiscard]] const EarlierBoot* earlier_boot() const { return boot ? &*boot : nullptr; }
    /// A number from a CPU's statistics, such as `overrun`.
    [[nodiscard]] std::optional<std::uint64_t> statistic(std::optional<std::uint32_t> cpu, std::string_view key) const;
};

/// An option of a trace.dat file, as it is stored.
struct StoredOption {
    std::uint16_t id = 0;
    std::string payload;
};

using Guest = RecorderFacts::Guest;

struct Capture {
    enum class Kind : std::uint8_t { TraceDat, Folder, Pages, Perf, Text };

    std::string name;
    Kind kind = Kind::TraceDat;
    /// Of a trace.dat file.
    unsigned version = 0;
    Compression compression = Compression::None;
    std::string recorder_version;
    std::vector<StoredOption> options;
    std::optional<std::uint64_t> trace_id;
    std::vector<Guest> guests;
    /// Whether the file lists the kernel's clocks. trace-cmd rounds `--ts-diff` only then.
    bool lists_clocks = false;

    Catalog catalog{Abi{}};
    std::string header_page;
    std::string header_event;
    /// `/proc/modules`, read when it is needed.
    std::function<std::string()> modules;
    /// 0 if it is not known.
    std::uint32_t cpu_count = 0;
    /// The top one first, and always there.
    std::vector<Instance> instances{1};
    Corrections corrections;
    bool raw_times = false;
    std::shared_ptr<PerfFile> perf;
    /// What the file holds that is read only if it is asked for, and how to ask. Empty if there is none.
    std::string unread;
    std::shared_ptr<const text::TextFile> text;
    std::optional<TextFacts> text_facts;
    /// The trace.dat whose latency tracer's text this is.
    std::shared_ptr<const Capture> container;
    /// Whether each event has a period and a call chain.
    bool has_periods = false;
    /// False if it is known that no event is missing.
    bool may_have_gaps = true;
    InputFiles files;
    std::shared_ptr<DamageLog> damage = std::make_shared<DamageLog>();

    /// Adds it if it is not there. Throws Error past the limit.
    Instance& instance_named(std::string_view wanted);
    /// Of times after their corrections.
    [[nodiscard]] TimeUnit unit(const Instance& instance) const;
    [[nodiscard]] TimeUnit unit() const { return unit(instances[0]); }
    [[nodiscard]] bool is_live() const;
    /// `trace.dat`, `tracefs`, `pages`, `perf.data` or `text`. It is for people: what depends on the input asks the
    /// next two.
    [[nodiscard]] std::string_view format_name() const;
    /// Whether its records are in ring-buffer sub-buffers, each CPU's apart.
    [[nodiscard]] bool has_subbuffers() const { return !has_samples(); }
    /// Whether each event has a SamplePart, and with that its task's name.
    [[nodiscard]] bool has_samples() const { return kind == Kind::Perf || kind == Kind::Text; }
    [[nodiscard]] bool has_times() const { return !text_facts || text_facts->has_times; }
    /// Throws Error, which says that `user` needs them, if it has none.
    void require_times(std::string_view user) const;
    /// For what is about the file, and not about its events.
    [[nodiscard]] const Capture& as_stored() const { return container ? *container : *this; }
    /// Formats are parsed on first use. This logs it as damage if one has a fault.
    void check_format(const EventType& type) const;
};

/// `3`, or `?` where the capture does not tell.
inline std::string cpu_text(std::optional<std::uint32_t> cpu) {
    return cpu ? std::to_string(*cpu) : "?";
}

/// The name in brackets in tracefs's `trace_clock`.
std::string current_clock(std::string_view listing);
bool counts_nanoseconds(std::string_view clock);

}  // namespace traceevt
