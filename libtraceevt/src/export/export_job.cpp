#include "export/export_job.hpp"

namespace traceevt {

ExportJob::ExportJob(const Plan& planned)
    : plan(planned.with({.task_names = true})), capture(planned.captures.at(0)), names(plan), tasks(names.book()) {}

void ExportJob::annotate(RecordBatch& batch) {
    for (const Record& record : batch.records) {
        if (record.has(Record::Loss)) losses.add(record);
    }
    if (also_annotate) also_annotate(batch);
}

void TaskTexts::spell_anew(TextBuffer& out, const Record& record, const Lane& lane, std::uint64_t number,
                           Slot& slot) const {
    const std::size_t start = out.size();
    const std::int32_t pid = pid_of(record, lane);
    const std::optional<std::string_view> name = book_->name(record, lane, number);
    spell_(out, pid, name);
    // An unknown name may yet be learnt, and each perf sample brings its own.
    if (name && !lane.has_samples()) slot = {pid, PaddedText{out.view().substr(start)}};
}

FileRules replacing_if_empty(FileRules rules, const std::filesystem::path& path) {
    std::error_code ignored;
    rules.overwrite = rules.overwrite || std::filesystem::file_size(path, ignored) == 0;
    return rules;
}

}  // namespace traceevt
