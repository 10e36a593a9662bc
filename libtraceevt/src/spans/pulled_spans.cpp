#include "spans/pulled_spans.hpp"

namespace traceevt {

std::span<const FoundSpan> PulledSpans::next() {
    if (!stream_) {
        const Plan& plan = pass_.settle();
        const auto annotate = [this](const RecordBatch& batch, const Merger& merger) { pass_.see(batch, merger); };
        stream_.emplace(job_, plan,
                        StreamOptions{.threads = plan.threads, .names = &pass_.task_names(), .annotate = annotate});
    }
    list_.clear();
    while (list_.spans().empty() && !stream_->has_ended()) {
        if (stream_->next() != nullptr) continue;
        pass_.finish();
        must_finish_job_ = true;
    }
    // Damage is thrown only after all that is intact.
    if (list_.spans().empty() && std::exchange(must_finish_job_, false)) job_.finish();
    return list_.spans();
}

}  // namespace traceevt
