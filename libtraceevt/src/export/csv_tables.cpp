// Where rows go: one table, or a file for each type.
#include <fmt/core.h>

#include "base/pending_file.hpp"
#include "base/strings.hpp"
#include "export/csv_rows.hpp"

namespace traceevt {
namespace {

/// Names come from the trace, so nothing in them may reach outside the folder or hide the file.
std::string safe_file_name(std::string_view name) {
    constexpr std::size_t kLongest = 100;
    std::string safe{name.substr(0, kLongest)};
    for (std::size_t i = 0; i < safe.size(); ++i) {
        if (!is_word_char(safe[i]) && (safe[i] != '-' || i == 0)) safe[i] = '_';
    }
    return safe.empty() ? "_" : safe;
}

class CsvFolder {
public:
    CsvFolder(const ExportJob& job, std::filesystem::path folder, const FileRules& rules)
        : capture_(job.capture), folder_(std::move(folder)), rules_(&rules), shapes_(job) {
        std::error_code fault;
        if (!std::filesystem::exists(folder_, fault)) rules.on_temporary(folder_);
        was_made_ = std::filesystem::create_directory(folder_, fault);
        if (fault)
            throw Error(folder_.string(), std::nullopt,
                        "cannot make a folder for the tables of several event types: " + fault.message(),
                        Error::Kind::Output);
    }
    CsvFolder(const CsvFolder&) = delete;
    CsvFolder& operator=(const CsvFolder&) = delete;
    ~CsvFolder() {
        tables_.clear();
        std::error_code ignored;
        if (was_made_) std::filesystem::remove(folder_, ignored);
    }

    void take(RecordBatch& batch) {
        // The second bounds memory however many types there are.
        constexpr std::size_t kPiece = 256U << 10;
        constexpr std::size_t kMostHeld = 16U << 20;
        std::size_t start = 0;
        auto& ends = batch.own<std::vector<RowEnd>>();
        for (const RowEnd& end : ends) {
            Table& table = table_for(end.type);
            const std::string_view row = batch.text.view().substr(start, end.offset - start);
            start += row.size();
            held_ += row.size();
            table.rows.append(row);
            if (table.rows.size() >= kPiece) flush(table);
        }
        ends.clear();
        if (held_ > kMostHeld) flush_all();
    }

    /// Gives the number of files.
    std::size_t commit() {
        flush_all();
        for (const auto& table : tables_) {
            if (table) table->file.commit();
        }
        was_made_ = false;
        return names_.size();
    }

private:
    struct Table {
        Table(const std::filesystem::path& path, const FileRules& rules)
            : file(path, replacing_if_empty(rules, path)) {}

        PendingFile file;
        TextBuffer rows;
    };

    std::string name_for(const EventType& type) {
        const auto namesakes = std::ranges::count(capture_->catalog.event_types(), type.name(), &EventType::name);
        std::string name = (namesakes > 1 ? safe_file_name(type.system()) + "." : "") + safe_file_name(type.name());
        // Some file systems do not tell upper case from lower.
        while (!names_.insert(lower_case(name)).second) name += fmt::format(".{}", type.id());
        return name + ".csv";
    }

    Table& table_for(std::uint16_t type) {
        if (type >= tables_.size()) tables_.resize(type + 1U);
        if (!tables_[type]) [[unlikely]] {
            const Shape& shape = shapes_.of(type);
            tables_[type] = std::make_unique<Table>(folder_ / name_for(shape.columns.type()), *rules_);
            tables_[type]->rows.append(csv_header(*capture_, &shape));
            held_ += tables_[type]->rows.size();
        }
        return *tables_[type];
    }

    void flush(Table& table) {
        table.file.append(table.rows.view());
        held_ -= table.rows.size();
        table.rows.clear();
    }

    void flush_all() {
        for (const auto& table : tables_) {
            if (!table) continue;
            flush(*table);
            table->rows = TextBuffer{};
        }
    }

    const Capture* capture_;
    std::filesystem::path folder_;
    const FileRules* rules_;
    bool was_made_ = false;
    Shapes<Shape> shapes_;
    std::vector<std::unique_ptr<Table>> tables_;
    std::set<std::string> names_;
    std::size_t held_ = 0;
};

}  // namespace

std::set<std::uint16_t> csv_types(const Plan& plan) {
    const Filter& filter = plan.filters.at(0);
    std::set<std::uint16_t> selected;
    for (const EventType* type : plan.captures[0]->catalog.event_types()) {
        if (filter.rule(type->id()).can_keep()) selected.insert(type->id());
    }
    return selected.size() == 1 && !filter.keeps_all() ? selected : types_present(plan, 2);
}

CsvSummary export_csv_table(const Plan& plan, std::optional<std::uint16_t> type, const Sink& sink,
                            const RunOptions& run) {
    ExportJob job{plan};
    Shapes<Shape> shapes{job};
    sink(csv_header(*job.capture, type ? &shapes.of(*type) : nullptr));
    std::uint64_t left_out = 0;
    job.also_annotate = [&](RecordBatch& batch) {
        for (Record& record : batch.records) {
            if (record.type == type || record.has(Record::Loss)) continue;
            record.set(Record::Hidden);
            ++left_out;
        }
    };
    job.run<CsvRenderer>([&](const RecordBatch& batch) { sink(batch.text.view()); }, run, false);
    return {job.losses, left_out, 1};
}

CsvSummary export_csv_folder(const Plan& plan, const std::filesystem::path& folder, const FileRules& rules,
                             const RunOptions& run) {
    ExportJob job{plan};
    CsvFolder tables{job, folder, rules};
    job.run<CsvRenderer>([&](RecordBatch& batch) { tables.take(batch); }, run, true);
    return {job.losses, 0, tables.commit()};
}

}  // namespace traceevt
