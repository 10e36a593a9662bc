#pragma once

#include <memory_resource>

#include "spans/found_span.hpp"

namespace traceevt {

/// The spans that end in one batch, kept for a later step.
class SpanList {
public:
    void add(const FoundSpan& found, bool with_payloads) {
        FoundSpan& span = spans_.emplace_back(found);
        span.first.payload = with_payloads ? copy(span.first.payload) : Bytes{};
        span.last.payload = with_payloads ? copy(span.last.payload) : Bytes{};
        if (span.kind == SpanKind::Marker) span.name = as_text(copy(as_bytes(span.name)));
    }

    void clear() {
        spans_.clear();
        memory_->release();
    }

    [[nodiscard]] const std::vector<FoundSpan>& spans() const { return spans_; }

private:
    static constexpr std::size_t kFirstBlock = 1U << 16;

    Bytes copy(Bytes bytes) {
        if (bytes.empty()) return {};
        return {static_cast<std::byte*>(std::memcpy(memory_->allocate(bytes.size(), 1), bytes.data(), bytes.size())),
                bytes.size()};
    }

    std::vector<FoundSpan> spans_;
    /// Shared only because a batch's own data must be a type that can be copied.
    std::shared_ptr<std::pmr::monotonic_buffer_resource> memory_ =
        std::make_shared<std::pmr::monotonic_buffer_resource>(kFirstBlock);
};

}  // namespace traceevt
