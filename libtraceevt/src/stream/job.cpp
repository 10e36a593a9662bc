#include "stream/job.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"

#include "catalog/parts.hpp"

namespace traceevt {
namespace {

Selection with_thread_count(Selection selection) {
    const unsigned asked = selection.threads.value_or(0);
    selection.threads = asked == 0 ? available_cores() : std::min(asked, limits::kThreads);
    return selection;
}

}  // namespace

Trace detail::OpenFiles::make_trace(std::vector<std::shared_ptr<File>> files) {
    OpenFiles made{std::move(files)};
    for (const std::shared_ptr<File>& file : made.files) {
        made.captures.push_back(&file->capture);
        made.as_stored.push_back(&file->capture.as_stored());
    }
    return Trace{std::make_shared<const OpenFiles>(std::move(made))};
}

const std::vector<const Capture*>& start_reading(const Trace& trace, Accepts accepts) {
    const detail::OpenFiles& open = detail::OpenFiles::of(trace);
    if (open.files.size() > 1 && !accepts.several_files) {
        throw Error(fmt::format("this takes one file at a time, and the trace has '{}' and '{}'",
                                open.captures[0]->name, open.captures[1]->name));
    }
    for (const auto& file : open.files) {
        if (!file->capture.is_live() || (accepts.live_pages && !file->has_been_read.exchange(true))) continue;
        throw Error(file->capture.name, std::nullopt,
                    "live pages can be read only once, from their start; open them without `live` for this",
                    Error::Kind::Request);
    }
    return accepts.as_stored ? open.as_stored : open.captures;
}

Job::Job(Trace trace, Selection selection, Accepts accepts)
    : trace_(std::move(trace)),
      selection_(with_thread_count(std::move(selection))),
      plan_(start_reading(trace_, accepts), selection_),
      total_(std::ranges::any_of(plan_.captures, &Capture::is_live) ? 0 : plan_.stored_size()) {
    run_.threads = plan_.threads;
    run_.on_damage = [this](const Damage& damage) { report(damage); };
    run_.on_progress = [this](std::uint64_t bytes) {
        done_ += bytes;
        if (selection_.on_progress) selection_.on_progress(total_ == 0 ? done_ : std::min(done_, total_), total_);
        plan_.throw_if_stopped();
    };
    note_unknown_tasks();
}

void Job::note_unknown_tasks() const {
    for (const std::string& name : selection_.task_names) {
        // A name with a comma may be a list. Samples and live pages tell their names only as they pass.
        bool may_exist = name.contains(',');
        for (std::size_t i = 0; i < plan_.captures.size(); ++i) {
            const Capture& capture = *plan_.captures[i];
            may_exist = may_exist || capture.has_samples() || capture.is_live() || plan_.tasks[i]->has_found(name);
        }
        if (!may_exist) notice(fmt::format("no task is called '{}'", name));
    }
}

void Job::note_what_samples_lack() const {
    for (const Capture* capture : plan_.captures) {
        if (!capture->unread.empty()) notice(capture->name + ": " + capture->unread);
        const std::shared_ptr<CodeFiles>& code = parts_of(capture->catalog).code;
        if (const std::string advice = code ? code->advice() : ""; !advice.empty()) notice(advice);
    }
}

void Job::notice(const std::string& message) const {
    if (selection_.on_notice) selection_.on_notice(message);
}

void Job::report(const Damage& damage) {
    if (selection_.on_damage) {
        selection_.on_damage(damage);
    } else if (!first_damage_) {
        first_damage_ = damage;
    }
}

void Job::finish() {
    for (const Damage& damage : trace_.damage()) report(damage);
    if (!first_damage_) return;
    const std::string cpu = first_damage_->cpu ? "CPU " + cpu_text(first_damage_->cpu) + ": " : "";
    throw Error(first_damage_->file, first_damage_->offset, cpu + first_damage_->cause, Error::Kind::Damage);
}

}  // namespace traceevt
