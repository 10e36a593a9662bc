#pragma once

#include "spans/span_text.hpp"

namespace traceevt {

/// What spans are told apart by: their task, CPU or name, or a field of either event. For one thread.
class SpanKeys {
public:
    /// Throws Error for a key that no such span has. All must outlive it.
    SpanKeys(const SpanPass& pass, const SpanFinder& finder, SpanKind kind, const std::vector<std::string>& names,
             SpanText& text);

    /// Whether any of these is a field. It errs towards true.
    static bool need_payloads(const std::vector<std::string>& names, SpanKind kind);

    [[nodiscard]] std::size_t size() const { return parts_.size(); }
    /// Spans that have the same number have the same keys.
    std::uint64_t number_of(const FoundSpan& span);
    /// `?` where the span lacks it.
    void write(TextBuffer& out, std::size_t part, const FoundSpan& span);
    std::vector<std::string> texts_of(const FoundSpan& span);

private:
    enum class Source : std::uint8_t { Task, Comm, Pid, Cpu, Name, Error, Field };
    struct Part {
        Source source = Source::Field;
        bool in_first = true;
        bool in_last = true;
        std::optional<FieldTexts> field;
    };

    static Source source_named(std::string_view name, SpanKind kind);
    void add_part(std::string_view name, const SpanFinder& finder, SpanKind kind);
    /// The first of the span's events that has the field. Both are null if neither has.
    std::pair<FieldText*, const SpanEvent*> field_of(Part& part, const FoundSpan& span);
    /// Below 0 if it failed, 0 if it did not, and 1 if that is not known.
    std::int64_t error_of(const FoundSpan& span);

    const SpanPass* pass_;
    SpanText* text_;
    std::deque<Part> parts_;
};

}  // namespace traceevt
