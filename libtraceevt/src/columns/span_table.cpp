#include "columns/span_table.hpp"

#include "columns/field_values.hpp"
#include "spans/pulled_spans.hpp"
#include "spans/span_text.hpp"
#include "values/flat_names.hpp"

namespace traceevt {
namespace {

/// The columns for the fields of a span's first event, or of its last. Each has all types that have such a field.
class EndFields {
public:
    EndFields(TableBuilder& table, const TableRequest& request, SpanPass& pass, const SpanFinder::Types& types,
              const std::string& prefix)
        : pass_(&pass) {
        std::vector<std::pair<Column, ColumnType>> found;
        for (const EventType* type : types) {
            // There are hundreds of these, each with arguments of its own.
            const bool only_if_asked = type->system() == "syscalls" && prefix == "start_";
            if (only_if_asked && !request.columns) continue;
            const Columns columns{pass.environments().of(0), *type};
            for (const Column& column : columns.list()) {
                const auto same = std::ranges::find(found, column.name, [](const auto& one) { return one.first.name; });
                if (same == found.end()) {
                    found.emplace_back(column, column_type_of(column));
                } else {
                    same->second = common_column_type(same->second, column_type_of(column)).value_or(same->second);
                }
            }
        }
        for (const auto& [column, type] : found) {
            if (ArrayBuilder* builder = table.offer(prefix + column.name, type))
                outputs_.push_back({column.name, builder, false});
            if (!column.has_symbols()) continue;
            if (ArrayBuilder* builder = table.offer(prefix + column.name + kSymbolSuffix,
                                                    {.kind = ColumnType::Kind::Text, .is_list = type.is_list}))
                outputs_.push_back({column.name, builder, true});
        }
    }

    [[nodiscard]] bool is_empty() const { return outputs_.empty(); }

    void add(const SpanEvent& event) {
        if (outputs_.empty()) return;
        if (event.payload.empty()) {
            for (const Output& output : outputs_) output.builder->null();
            return;
        }
        const std::uint32_t boot = pass_->plan().lanes[event.lane].boot;
        Sources* const* known = cache_.find(event.type, boot + 1);
        Sources& own = known != nullptr ? **known : sources_of(boot, event.type);
        for (std::size_t i = 0; i < outputs_.size(); ++i)
            append_field(*outputs_[i].builder, own.columns, own.by_output[i], outputs_[i].is_symbol, event.payload);
    }

private:
    struct Output {
        std::string field;
        ArrayBuilder* builder;
        bool is_symbol;
    };
    struct Sources {
        Sources(Environment& environment, const EventType& type) : columns(environment, type) {}

        Columns columns;
        /// Null where the type has no such field.
        std::vector<const Column*> by_output;
    };

    Sources& sources_of(std::uint32_t boot, std::uint16_t id) {
        Sources& own =
            sources_.emplace_back(pass_->environments().of(boot), *pass_->plan().captures[0]->catalog.find(id));
        for (const Output& output : outputs_) {
            const auto found = std::ranges::find(own.columns.list(), output.field, &Column::name);
            const bool fits =
                found != own.columns.list().end() &&
                (output.is_symbol
                     ? found->has_symbols() && column_type_of(*found).is_list == output.builder->type().is_list
                     : common_column_type(output.builder->type(), column_type_of(*found)).has_value());
            own.by_output.push_back(fits ? &*found : nullptr);
        }
        return *cache_.add(&own, id, boot + 1);
    }

    SpanPass* pass_;
    std::vector<Output> outputs_;
    std::deque<Sources> sources_;
    Cache<Sources*> cache_;
};

class SpanTablePass final : public detail::TablePass {
public:
    SpanTablePass(const Trace& trace, const TableRequest& request, const Selection& selection)
        : spans_(trace, selection, request.spans),
          writer_(spans_.pass()),
          table_(&tables.emplace_back(request.columns)),
          start_(table_->offer("start", kIntegerColumn<std::int64_t>)),
          end_(table_->offer("end", kIntegerColumn<std::int64_t>)),
          duration_(table_->offer("duration", kIntegerColumn<std::int64_t>)),
          cpu_(table_->offer("cpu", kIntegerColumn<std::uint32_t>)),
          pid_(table_->offer("pid", kIntegerColumn<std::int32_t>)),
          comm_(table_->offer("comm", kTextColumn)),
          name_(table_->offer("name", kTextColumn)),
          text_(table_->offer("text", kTextColumn)),
          first_(*table_, request, spans_.pass(), spans_.finder().starts, "start_"),
          last_(*table_, request, spans_.pass(), spans_.finder().ends, "end_") {
        table_->choose_columns();
        spans_.keeps_payloads = text_ != nullptr || !first_.is_empty() || !last_.is_empty();
    }

private:
    bool fill() override {
        if (ready_.empty()) ready_ = spans_.next();
        if (ready_.empty()) return false;
        const std::size_t count = std::min(ready_.size(), batch_size - table_->rows());
        for (const FoundSpan& span : ready_.first(count)) add_row(span);
        table_->end_rows(count);
        ready_ = ready_.subspan(count);
        return true;
    }

    void add_row(const FoundSpan& span) {
        const auto add_text = [](ArrayBuilder& column, std::string_view text) {
            column.text_or_null(text.empty() ? std::nullopt : std::optional{text});
        };
        const bool has_times = spans_.pass().lane_of(span).capture->has_times();
        if (start_ != nullptr) start_->number_or_null(has_times ? std::optional{span.start} : std::nullopt);
        if (end_ != nullptr) end_->number_or_null(has_times ? std::optional{span.end} : std::nullopt);
        if (duration_ != nullptr) duration_->number(span.duration);
        if (cpu_ != nullptr) cpu_->number_or_null(spans_.pass().lane_of(span).cpu);
        if (pid_ != nullptr) pid_->number(static_cast<std::uint32_t>(span.pid));
        if (comm_ != nullptr) add_text(*comm_, spans_.pass().task_name(span));
        if (name_ != nullptr) add_text(*name_, span.name);
        if (text_ != nullptr) text_->written_text([&](TextBuffer& out) { writer_.write(out, span); });
        first_.add(span.first);
        last_.add(span.last);
    }

    void close() override { spans_.stop(); }

    PulledSpans spans_;
    SpanText writer_;
    std::span<const FoundSpan> ready_;
    TableBuilder* table_;
    // Null where one is not wanted.
    ArrayBuilder* start_;
    ArrayBuilder* end_;
    ArrayBuilder* duration_;
    ArrayBuilder* cpu_;
    ArrayBuilder* pid_;
    ArrayBuilder* comm_;
    ArrayBuilder* name_;
    ArrayBuilder* text_;
    EndFields first_;
    EndFields last_;
};

}  // namespace

std::unique_ptr<detail::TablePass> make_span_pass(const Trace& trace, const TableRequest& request,
                                                  const Selection& selection) {
    return std::make_unique<SpanTablePass>(trace, request, selection);
}

}  // namespace traceevt
