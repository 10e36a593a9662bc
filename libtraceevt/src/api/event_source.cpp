#include "api/event_source.hpp"

#include "base/limits.hpp"

namespace traceevt {

Request request_of(const Selection& selection) {
    return {.filter = {selection.filters, selection.excluded, selection.types},
            .pids = selection.pids,
            .task_names = selection.task_names,
            .cpus = selection.cpus,
            .instance = selection.instance,
            .from = selection.from,
            .to = selection.to,
            .threads = selection.threads == 0 ? available_cores() : std::min(selection.threads, limits::kThreads)};
}

namespace detail {

EventSource::EventSource(std::shared_ptr<const Capture> capture, const Selection& selection)
    : capture_(std::move(capture)),
      plan_(Plan{*capture_, request_of(selection)}.with({.task_names = true})),
      tasks_(plan_),
      with_losses_(selection.losses),
      on_damage_(selection.on_damage),
      worker_(make_worker()) {
    stream_ = std::make_unique<Stream>(plan_,
                                       StreamOptions{.threads = plan_.threads, .with_origins = true, .names = &tasks_});
    const auto help = [this] {
        try {
            Stream::Worker worker = make_worker();
            stream_->help(worker);
        } catch (...) {
            const std::scoped_lock lock{failure_mutex_};
            failure_ = std::current_exception();
            stream_->cancel();
        }
    };
    try {
        while (helpers_.size() + 1 < stream_->threads()) helpers_.emplace_back(help);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same result.
    }
}

EventSource::EventSource(std::shared_ptr<const Capture> capture, Position position)
    : capture_(std::move(capture)), plan_(*capture_), tasks_(plan_), worker_(make_worker()) {
    if (position.stream < plan_.lanes.size()) {
        const std::unique_ptr<Feed> feed =
            capture_->perf ? make_sample_feed(plan_, 0) : make_page_feed(plan_, position.stream);
        feed->go_to(position.block);
        if (feed->claim(own_load_, worker_.loader)) feed->fill(own_load_, worker_.loader);
    }
    for (Record& record : own_load_.records()) {
        if (record.has(Record::Loss) || record.data - as_bytes(own_load_.bytes).data() != position.offset) continue;
        own_batch_.records = {&record, 1};
        own_batch_.origins = {&own_load_};
    }
    if (own_batch_.records.empty() || own_load_.address != position.block)
        throw Error(capture_->name, std::nullopt, "there is no event at this position");
}

EventSource::~EventSource() {
    if (stream_) stream_->cancel();
}

Stream::Worker EventSource::make_worker() {
    return {Loader{plan_}, [this](LoadedBlock& load) {
                if (!with_losses_)
                    load.count -= std::ranges::remove_if(load.records(), [](const Record& record) {
                                      return record.has(Record::Loss);
                                  }).size();
            }};
}

void EventSource::report(const Damage& damage) {
    if (on_damage_) return on_damage_(damage);
    if (!first_damage_) first_damage_ = damage;
}

std::span<const Record> EventSource::next_records() {
    if (!stream_) return std::exchange(batch_, &own_batch_) == nullptr ? own_batch_.records : std::span<Record>{};
    do {
        if (batch_ != nullptr) stream_->release(*std::exchange(batch_, nullptr));
        batch_ = stream_->take(worker_);
        if (batch_ == nullptr) break;
        for (const Damage& damage : batch_->damage) report(damage);
    } while (batch_->records.empty());
    if (batch_ != nullptr) return batch_->records;

    helpers_.clear();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    for (const std::vector<Damage> logged = capture_->damage->entries(); logged_damage_ < logged.size();)
        report(logged[logged_damage_++]);
    if (const std::optional<Damage> damage = std::exchange(first_damage_, std::nullopt)) {
        throw Error(damage->file, damage->offset,
                    (damage->cpu ? "CPU " + cpu_text(damage->cpu) + ": " : "") + damage->cause);
    }
    return {};
}

std::optional<std::string_view> EventSource::task_name(const Record& record) const {
    return record.has(Record::Loss) ? std::nullopt
                                    : tasks_.book().name(record, lane_of(record), batch_->first + index_of(record));
}

Position EventSource::position_of(const Record& record) const {
    const Lane& lane = lane_of(record);
    const LoadedBlock& load = *batch_->origins[index_of(record)];
    // A position must not depend on the selection, which decides the lanes and the size of their blocks.
    std::size_t stream = 0;
    for (const Instance& instance : capture_->instances) {
        const auto end = &instance == lane.instance && !lane.has_samples()
                             ? instance.cpus.begin() + (lane.data - instance.cpus.data())
                             : instance.cpus.end();
        stream += static_cast<std::size_t>(
            std::count_if(instance.cpus.begin(), end, [](const CpuData& data) { return data.size != 0; }));
        if (&instance == lane.instance) break;
    }
    if (record.has(Record::Loss)) return {static_cast<std::uint32_t>(stream), load.address, UINT32_MAX};
    const auto offset = static_cast<std::uint32_t>(record.data - as_bytes(load.bytes).data());
    const bool plain = !lane.has_samples() && !lane.data->is_compressed();
    const std::uint32_t page = plain ? offset - offset % lane.instance->layout.size : 0;
    return {static_cast<std::uint32_t>(stream), load.address + page, offset - page};
}

}  // namespace detail
}  // namespace traceevt
