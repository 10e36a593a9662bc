#include "export/export_job.hpp"

#include "input/boot.hpp"

namespace traceevt {

ExportJob::ExportJob(const Plan& planned) : plan(&planned), capture(planned.captures.at(0)), tasks(capture->catalog) {
    for (const Plan::Group& group : planned.groups) boots.push_back(earlier_boot_of(*capture, *group.instance));
}

void ExportJob::annotate(Batch& batch) {
    for (std::size_t i = 0; i < batch.records.size(); ++i) {
        const Record& record = batch.records[i];
        if (!record.has(Record::Loss | Record::Pending)) continue;
        record.has(Record::Loss) ? losses.add(record) : tasks.learn(record, batch.first + i);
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

bool is_empty_file(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::file_size(path, ignored) == 0;
}

}  // namespace traceevt
