#include <traceevt/record_filter.hpp>

#include "filter/condition.hpp"
#include "filter/filter.hpp"

namespace traceevt {

struct RecordFilter::Compiled {
    explicit Compiled(Abi abi) : builder(abi), order(abi.order) {}

    /// It owns the nodes.
    Builder builder;
    const Node* test = nullptr;
    ByteOrder order;
};

RecordFilter::RecordFilter(const Catalog& catalog, const EventType& type, std::string condition) {
    auto compiled = std::make_shared<Compiled>(catalog.abi());
    Condition source{std::move(condition)};
    compiled->test = source.compile(catalog, type, compiled->builder);
    compiled_ = std::move(compiled);
    reads_task_name_ = source.reads_task_name();
}

bool RecordFilter::matches(Bytes payload, const Origin& origin) const {
    Context context;
    context.payload = payload;
    context.order = compiled_->order;
    // NOLINTNEXTLINE(bugprone-optional-value-conversion): the caller has just written it in parts, and one load stalls.
    if (origin.cpu) context.cpu = *origin.cpu;
    context.task = origin.task_name;
    return Filter::passes(*compiled_->test, context);
}

}  // namespace traceevt
