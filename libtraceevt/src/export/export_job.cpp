#include "export/export_job.hpp"

namespace traceevt {

ExportJob::ExportJob(const Plan& planned)
    : plan(planned.with({.task_names = true})), capture(planned.captures.at(0)), names(plan), tasks(names.book()) {}

void ExportJob::annotate(RecordBatch& batch) {
    for (const Record& record : batch.records) {
        if (record.has(Record::Loss)) add_to(losses, record);
    }
    if (also_annotate) also_annotate(batch);
}

FileRules replacing_if_empty(FileRules rules, const std::filesystem::path& path) {
    std::error_code ignored;
    rules.overwrite = rules.overwrite || std::filesystem::file_size(path, ignored) == 0;
    return rules;
}

}  // namespace traceevt
