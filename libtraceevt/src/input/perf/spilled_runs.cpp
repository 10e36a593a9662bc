#include "input/perf/spilled_runs.hpp"

#include "base/limits.hpp"

namespace traceevt::perf {
namespace {

/// More than any record takes.
constexpr std::size_t kRunBuffer = 128 * limits::kKiB;

}  // namespace

void SpilledRuns::add(const RawRecord& record, std::uint64_t time) {
    const Header header{time, record.offset, static_cast<std::uint32_t>(record.body.size()), record.type, record.misc};
    unwritten_.append(as_text(std::as_bytes(std::span{&header, 1}))).append(as_text(record.body));
    if (unwritten_.size() >= kRunBuffer) flush();
}

void SpilledRuns::flush() {
    if (!file_) file_.emplace(Descriptor::temporary());
    file_->write(unwritten_);
    file_size_ += unwritten_.size();
    unwritten_.clear();
}

void SpilledRuns::end_run() {
    flush();
    runs_.push_back({.position = runs_.empty() ? 0 : runs_.back().end, .end = file_size_});
    read_header(runs_.size() - 1);
}

std::string_view SpilledRuns::read(Run& run, std::size_t size) {
    if (run.buffer.size() - run.used < size) {
        run.buffer.erase(0, std::exchange(run.used, 0));
        const std::size_t kept = run.buffer.size();
        run.buffer.resize(kept + static_cast<std::size_t>(std::min<std::uint64_t>(kRunBuffer, run.end - run.position)));
        run.position += file_->read_at(run.position, std::span{run.buffer}.subspan(kept));
    }
    run.used += size;
    return std::string_view{run.buffer}.substr(run.used - size, size);
}

void SpilledRuns::read_header(std::size_t index) {
    Run& run = runs_[index];
    if (run.used == run.buffer.size() && run.position == run.end) {
        run.buffer = std::string{};
        return;
    }
    std::memcpy(&run.next, read(run, sizeof(Header)).data(), sizeof(Header));
    heads_.emplace(run.next.time, index);
}

void SpilledRuns::take(RawRecord& record, std::uint64_t& time) {
    const std::size_t index = heads_.extract(heads_.begin()).value().second;
    Run& run = runs_[index];
    body_ = read(run, run.next.size);
    record = {run.next.type, as_bytes(body_), run.next.offset, 0, static_cast<std::uint16_t>(run.next.misc)};
    time = run.next.time;
    read_header(index);
}

}  // namespace traceevt::perf
