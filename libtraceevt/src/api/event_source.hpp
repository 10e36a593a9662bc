// What stands behind Events: a Stream that the caller pulls.
#pragma once

#include <thread>
#include <traceevt/trace.hpp>

#include "stream/stream.hpp"
#include "stream/task_naming.hpp"

namespace traceevt {

Request request_of(const Selection& selection);

class detail::EventSource {
public:
    EventSource(std::shared_ptr<const Capture> capture, const Selection& selection);
    EventSource(std::shared_ptr<const Capture> capture, Position position);
    EventSource(const EventSource&) = delete;
    EventSource& operator=(const EventSource&) = delete;
    ~EventSource();

    /// Empty at the end. The records before are no longer valid.
    std::span<const Record> next_records();

    [[nodiscard]] const Catalog& catalog() const { return capture_->catalog; }
    [[nodiscard]] const Lane& lane_of(const Record& record) const { return plan_.lanes[record.lane]; }
    [[nodiscard]] std::optional<std::string_view> task_name(const Record& record) const;
    [[nodiscard]] Position position_of(const Record& record) const;

private:
    Stream::Worker make_worker();
    void report(const Damage& damage);
    [[nodiscard]] std::size_t index_of(const Record& record) const {
        return static_cast<std::size_t>(&record - batch_->records.data());
    }

    std::shared_ptr<const Capture> capture_;
    Plan plan_;
    TaskNaming tasks_;
    bool with_losses_ = false;
    DamageHandler on_damage_;
    std::optional<Damage> first_damage_;
    std::size_t logged_damage_ = 0;
    Stream::Worker worker_;
    std::unique_ptr<Stream> stream_;
    RecordBatch* batch_ = nullptr;
    /// For one record that was asked for by its position.
    LoadedBlock own_load_;
    RecordBatch own_batch_;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
    std::vector<std::jthread> helpers_;
};

}  // namespace traceevt
