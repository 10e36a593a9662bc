#include "stream/pulled_stream.hpp"

namespace traceevt {

PulledStream::PulledStream(const Job& job, const Plan& plan, StreamOptions options)
    : job_(&job), plan_(&plan), worker_{Loader{plan}}, stream_(plan, std::move(options)) {
    try {
        while (helpers_.size() + 1 < stream_.threads()) helpers_.emplace_back([this] { help(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same result.
    }
}

RecordBatch* PulledStream::next() {
    constexpr std::size_t kMostDamageKept = 1000;
    if (batch_ != nullptr) stream_.release(*std::exchange(batch_, nullptr));
    has_ended_ = true;
    batch_ = stream_.take(worker_);
    if (batch_ == nullptr) {
        helpers_.clear();
        if (failure_) std::rethrow_exception(failure_);
        return nullptr;
    }
    has_ended_ = false;
    for (const Damage& found : batch_->damage) {
        if (damage.size() < kMostDamageKept) damage.push_back(found);
        job_->run().on_damage(found);
    }
    job_->run().on_progress(batch_->stored_size);
    return batch_;
}

void PulledStream::help() {
    try {
        Stream::Worker worker{Loader{*plan_}};
        stream_.help(worker);
    } catch (...) {
        const std::scoped_lock lock{failure_mutex_};
        failure_ = std::current_exception();
        stream_.cancel();
    }
}

}  // namespace traceevt
