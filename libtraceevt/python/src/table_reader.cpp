#include "table_reader.hpp"

#include "arrow_export.hpp"
#include "base/strings.hpp"

namespace traceevt::python {
namespace {

constexpr ArrayType kTextArray{ArrayType::Shape::Text};

template <class Integer>
constexpr ArrayType kIntegerArray{ArrayType::Shape::Number, sizeof(Integer), std::is_signed_v<Integer>};

ArrayType array_type(const Column& column, bool is_target) {
    using enum Column::Kind;
    ArrayType type = kTextArray;
    if (column.kind == Bytes) type.shape = ArrayType::Shape::Bytes;
    if (column.kind == Number || column.kind == Numbers)
        type = {ArrayType::Shape::Number, column.field->value_size, has_sign(column)};
    // Always 64 bits, so that the tables of different machines fit together.
    if (column.kind == Address || column.kind == Addresses) type = kIntegerArray<std::uint64_t>;
    if (is_target) type = kTextArray;
    type.is_list = column.kind == Numbers || column.kind == Addresses || column.kind == Texts;
    return type;
}

}  // namespace

TableReader::TableReader(TableRequest request) : request_(std::move(request)), decoder_(request_.trace) {
    heading_.ts = offer("ts", kIntegerArray<std::int64_t>);
    heading_.cpu = offer("cpu", kIntegerArray<std::uint32_t>);
    heading_.pid = offer("pid", kIntegerArray<std::int32_t>);
    heading_.comm = offer("comm", kTextArray);
    if (request_.trace.instances().size() > 1) heading_.instance = offer("instance", kTextArray);
    if (request_.type == nullptr) {
        heading_.event = offer("event", kIntegerArray<std::int32_t>);
        if (heading_.event != nullptr) list_event_names();
    } else {
        request_.selection.types = {request_.type};
        const TypeDecoder& decoder = decoder_.of(*request_.type);
        for (const Cell& cell : decoder.cells()) {
            const Column& column = decoder.column(cell);
            std::string name = flat_name(column) + (cell.is_target ? "_symbol" : "");
            if (name == "period" && request_.trace.capture().perf) name.insert(0, "field_");
            if (ArrayBuilder* builder = offer(name, array_type(column, cell.is_target)))
                fields_.emplace_back(cell, builder);
        }
    }
    if (request_.trace.capture().perf) heading_.period = offer("period", kIntegerArray<std::uint64_t>);
    choose_columns();
}

ArrayBuilder* TableReader::offer(std::string name, ArrayType type) {
    name = printable(name);
    while (std::ranges::count(offered_, name) != 0) name.insert(0, "field_");
    offered_.push_back(name);
    if (request_.columns && std::ranges::count(*request_.columns, name) == 0) return nullptr;
    return &builders_.emplace_back(std::move(name), type);
}

/// The dictionary is the same in all batches, since some readers cannot group by one that changes.
void TableReader::list_event_names() {
    const Catalog& catalog = request_.trace.catalog();
    std::map<std::string_view, std::vector<const EventType*>> by_name;
    for (const EventType* type : catalog.event_types()) {
        if (catalog.find(type->id()) == type) by_name[type->name()].push_back(type);
    }
    std::vector<std::string> words;
    for (const auto& [name, types] : by_name) {
        for (const EventType* type : types) {
            const std::string word = types.size() == 1 ? type->name() : type->system() + '/' + type->name();
            if (words.empty() || words.back() != word) words.push_back(word);
            event_words_.resize(std::max<std::size_t>(event_words_.size(), type->id() + 1U));
            event_words_[type->id()] = static_cast<std::uint32_t>(words.size() - 1);
        }
    }
    heading_.event->set_dictionary(words);
}

void TableReader::choose_columns() {
    for (const std::string& name : request_.columns.value_or(offered_)) {
        const auto builder = std::ranges::find(builders_, name, &ArrayBuilder::name);
        if (builder == builders_.end())
            throw Error("there is no column '" + name + "'" + suggestion(name, {offered_.begin(), offered_.end()}));
        if (std::ranges::count(columns_, &*builder) != 0) throw Error("the column '" + name + "' is asked for twice");
        columns_.push_back(&*builder);
    }
    if (columns_.empty()) throw Error("a table needs at least one column");
}

std::vector<std::string> TableReader::column_names() const {
    return request_.columns.value_or(offered_);
}

ArrowSchema TableReader::schema() const {
    return export_schema(columns_);
}

[[gnu::always_inline]] inline void TableReader::add_task_name(const Event& event, std::int32_t pid) {
    RecentTask& recent = recent_tasks_[static_cast<std::size_t>(pid) % kRecentTasks];
    if (recent.pid == pid) return heading_.comm->text(recent.name);
    const std::optional<std::string_view> name = event.task_name();
    name ? heading_.comm->text(*name) : heading_.comm->null();
    // Only perf records the renaming of tasks. In other traces a name, once it is known, stays.
    if (name && !request_.trace.capture().perf) recent = {pid, PaddedText{*name}};
}

[[gnu::always_inline]] inline void TableReader::add_heading(const Event& event) {
    if (heading_.ts != nullptr) heading_.ts->number(event.timestamp());
    if (heading_.cpu != nullptr) {
        const std::optional<std::uint32_t> cpu = event.cpu();
        cpu ? heading_.cpu->number(*cpu) : heading_.cpu->null();
    }
    const std::int32_t pid = event.pid();
    if (heading_.pid != nullptr) heading_.pid->number(static_cast<std::uint64_t>(pid));
    if (heading_.comm != nullptr) add_task_name(event, pid);
    if (heading_.instance != nullptr) heading_.instance->text(event.instance());
    if (heading_.period != nullptr) heading_.period->number(event.period());
    if (heading_.event != nullptr) {
        const EventType* type = event.type();
        type != nullptr ? heading_.event->number(event_words_[type->id()]) : heading_.event->null();
    }
}

void TableReader::fill(std::size_t& rows) {
    if (!events_) events_ = request_.trace.events(request_.selection);
    const bool has_instances = request_.trace.capture().instances.size() > 1;
    const std::string* instance = nullptr;
    TypeDecoder* decoder = request_.type == nullptr ? nullptr : &decoder_.of(*request_.type);
    while (rows < request_.batch_size) {
        const Event* event = events_->next();
        if (event == nullptr) {
            ended_ = true;
            return;
        }
        if (request_.type != nullptr) {
            // A selected event brings the stack that follows it.
            if (!event->is(*request_.type)) continue;
            if (has_instances && std::exchange(instance, &event->instance()) != &event->instance())
                decoder = &decoder_.of(*request_.type, instance);
        }
        add_heading(*event);
        const Bytes payload = event->payload();
        for (const auto& [cell, builder] : fields_) decoder->read(cell, payload, *builder);
        ++rows;
    }
}

ArrowArray TableReader::next_batch() {
    for (ArrayBuilder& builder : builders_) builder.clear();
    std::size_t rows = 0;
    try {
        if (!ended_) fill(rows);
    } catch (...) {
        failure_ = std::current_exception();
        ended_ = true;
    }
    if (ended_) events_.reset();
    if (rows == 0 && failure_) std::rethrow_exception(failure_);
    if (rows == 0) return {};
    for (ArrayBuilder& builder : builders_) builder.make_text_valid();
    return export_batch(columns_, rows);
}

}  // namespace traceevt::python
