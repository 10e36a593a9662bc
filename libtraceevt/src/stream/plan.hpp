// What is to be read: which CPUs of which captures, in which window, through which filter.
#pragma once

#include <ranges>
#include <set>
#include <traceevt/selection.hpp>

#include "filter/filter.hpp"
#include "input/capture.hpp"
#include "stream/chosen_tasks.hpp"
#include "stream/record.hpp"

namespace traceevt {

/// Whether records that the selection drops must still come, as Hidden.
enum class Need : std::uint8_t { None, OfChosenTasks, Always };

/// State comes from all events, and a selection only picks results. This says what a consumer's state is made of.
struct Needs {
    /// It gets null for an id that has no format.
    std::function<Need(const EventType*)> of_type;
    /// The scheduler events from which a TaskNaming learns.
    bool task_names = false;
    /// The CPUs that are not selected are read too.
    bool all_cpus = false;
    /// Both ends of each stretch in which events are missing, through loss or damage.
    bool gaps = false;
    /// False if it reads no field but those of graphs and stacks. An input for which they are work may leave them
    /// blank.
    bool fields = true;
    /// Whether it prints events. That reads all fields, unless the input has kept the text as it was printed.
    bool texts = false;
};

/// One CPU of one instance.
struct Lane {
    const Capture* capture = nullptr;
    const Instance* instance = nullptr;
    /// Null unless its records are in sub-buffers. Otherwise all CPUs of the capture share one stream.
    const CpuData* data = nullptr;
    std::optional<std::uint32_t> cpu;
    /// Indexes of its capture and of its instance in the Plan.
    std::uint32_t file = 0;
    std::uint32_t group = 0;
    /// Its entry in `Plan::boots`.
    std::uint32_t boot = 0;
    /// False if it is read only for `Needs::all_cpus`.
    bool is_chosen = true;
    bool is_sampled = false;

    [[nodiscard]] ByteOrder order() const { return instance->layout.order; }
    [[nodiscard]] TimeUnit unit() const { return capture->unit(*instance); }
    [[nodiscard]] bool has_subbuffers() const { return data != nullptr; }
    /// Whether each of its events has a SamplePart.
    [[nodiscard]] bool has_samples() const { return is_sampled; }
};

/// It must not outlive its captures. Any number of threads may use it.
struct Plan {
    struct Group {
        const Capture* capture;
        const Instance* instance;
        std::uint32_t file;
    };

    /// Throws Error if the selection names something that is in none of the captures. Its handlers are not used.
    Plan(std::vector<const Capture*> inputs, const Selection& selection);
    explicit Plan(const Capture& capture, const Selection& selection = {}) : Plan(std::vector{&capture}, selection) {}
    /// Throws the same, and does not search the records for the names of tasks.
    static void validate(std::vector<const Capture*> inputs, const Selection& selection);

    /// The same selection, for a consumer that has these needs.
    [[nodiscard]] Plan with(Needs more) const;
    /// The same instances and window, and in them all records of these types, on all CPUs.
    [[nodiscard]] Plan only(const std::vector<const EventType*>& types, Needs more = {}) const;

    /// The same with all records of all types.
    [[nodiscard]] Plan unfiltered(Needs more = {}) const;

    std::vector<const Capture*> captures;
    std::vector<Filter> filters;
    std::vector<std::shared_ptr<ChosenTasks>> tasks;
    Needs needs;
    /// Both are in the order that breaks a tie in time: top instances first.
    std::vector<Group> groups;
    std::vector<Lane> lanes;
    /// Instances of one capture, boot and unit of time print alike. This has the first of each kind.
    std::vector<Group> boots;
    /// Whether a capture has CPUs or instances with data that are not read.
    bool leaves_lanes_out = false;
    /// For the passes that a Plan needs for itself.
    unsigned threads = 1;
    std::stop_token stop;
    std::uint64_t from = 0;
    std::uint64_t to = UINT64_MAX;
    /// Empty means all.
    std::set<std::uint32_t> cpus;

    [[nodiscard]] bool wants_cpu(std::optional<std::uint32_t> cpu) const {
        return cpus.empty() || (cpu && cpus.contains(*cpu));
    }
    /// For what is no record, such as a counter's reading. It also looks for a stop.
    [[nodiscard]] bool wants(std::optional<std::uint32_t> cpu, std::optional<std::uint64_t> time) const {
        throw_if_stopped();
        return wants_cpu(cpu) && (!time || (*time >= from && *time <= to));
    }
    /// Each lane of sub-buffers has a Feed of its own. The other lanes of a capture share one.
    [[nodiscard]] bool starts_feed(std::size_t lane) const {
        const auto is_of_file = [&](const Lane& other) { return other.file == lanes[lane].file; };
        return lanes[lane].has_subbuffers() ||
               std::ranges::none_of(std::span{lanes}.first(lane) | std::views::reverse, is_of_file);
    }
    [[nodiscard]] bool has_window() const { return from != 0 || to != UINT64_MAX; }
    /// Whether every record of its lanes and window is selected.
    [[nodiscard]] bool keeps_all(std::size_t file = 0) const {
        return filters[file].keeps_all() && tasks[file]->is_everyone();
    }
    /// Whether some lanes count ticks and others nanoseconds, so that no length lies between their times.
    [[nodiscard]] bool mixes_units() const {
        return std::ranges::any_of(lanes, [&](const Lane& lane) { return lane.unit() != lanes[0].unit(); });
    }
    /// That of the selected instances. If they differ, their times are taken as plain numbers.
    [[nodiscard]] TimeUnit unit() const;
    /// The bytes that a whole read takes from the files.
    [[nodiscard]] std::uint64_t stored_size() const;

    void throw_if_stopped() const;

private:
    Plan() = default;
    void select(std::vector<const Capture*> inputs, const Selection& selection);
    void make_lanes();
};

}  // namespace traceevt
