#include "session.hpp"

#include "catalog/parts.hpp"
#include "stream/survey.hpp"

namespace traceevt::tool {
namespace {

constexpr std::uint64_t kMostDamageShown = 100;

}  // namespace

std::string shell_quoted(const std::string& word) {
    if (!word.empty() &&
        std::ranges::all_of(word, [](char c) { return is_word_char(c) || contains("+,-./:@", {&c, 1}); }))
        return word;
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string{c};
    return quoted + "'";
}

std::vector<std::string> Session::paths() const {
    std::vector<std::string> paths;
    for (const File& file : files_) paths.push_back(file.path);
    return paths.empty() ? std::vector{default_path} : paths;
}

const Capture& Session::open(Tolerance tolerance) {
    if (files_.size() > 1)
        throw Error(fmt::format("this command reads one file, and got '{}' and '{}'", files_[0].path, files_[1].path));
    return *open_several(tolerance)[0];
}

const std::vector<const Capture*>& Session::open_several(Tolerance tolerance) {
    if (files_.empty()) add_file(paths()[0]);
    const auto is_relative = [](std::string_view time) {
        return trimmed(time).starts_with('+') || trimmed(time).starts_with('-');
    };
    tolerance.live =
        tolerance.live && files_.size() == 1 && !is_relative(from_) && !is_relative(to_) && !starts_at_zero;
    if (cpus_.size() == 1) open_options.cpu = cpus_[0];
    for (const File& file : files_) {
        OpenOptions own = open_options;
        if (file.time_offset != 0) own.time_offset = file.time_offset;
        if (file.ticks_per_second != 0) own.ticks_per_second = file.ticks_per_second;
        captures_.push_back(&opened_.emplace_back(open_capture(file.path, own, tolerance)));
    }
    std::vector<Capture*> opened;
    for (Capture& capture : opened_) opened.push_back(&capture);
    for (Capture* capture : opened) keep_times_above_zero(*capture);
    if (starts_at_zero) align_times(opened);
    report_headers();
    return captures_;
}

Request Session::request() const {
    Request request{.filter = filter,
                    .pids = pids_,
                    .task_names = task_names_,
                    .cpus = cpus_,
                    .instance = instance_,
                    .threads = threads_ != 0 ? threads_ : available_cores()};
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const FilterRequest& own = files_[i].filter;
        if (files_.size() == 1) {
            std::ranges::copy(own.keep, std::back_inserter(request.filter.keep));
            std::ranges::copy(own.drop, std::back_inserter(request.filter.drop));
        } else if (!own.keep.empty() || !own.drop.empty()) {
            request.own_filters[i] = own;
        }
    }
    if (!from_.empty()) request.from = time(from_);
    if (!to_.empty()) request.to = time(to_);
    if (request.from > request.to) {
        const TimeUnit unit = captures_[0]->unit();
        throw Error(
            fmt::format("--from ({}) is after --to ({})", time_text(request.from, unit), time_text(request.to, unit)));
    }
    return request;
}

std::uint64_t Session::time(std::string_view text) const {
    return resolve_time(captures_, text, instance_);
}

Plan Session::plan() {
    Plan plan{captures_, request()};
    for (const std::string& name : task_names_) {
        bool may_exist = contains(name, ",");
        for (std::size_t i = 0; i < captures_.size(); ++i)
            may_exist = may_exist || captures_[i]->perf || captures_[i]->is_live() || plan.tasks[i]->has_found(name);
        if (!may_exist) notice(fmt::format("no task is called '{}'", name));
    }
    return plan;
}

RunOptions Session::run_options(std::uint64_t total) {
    return {threads_ != 0 ? threads_ : available_cores(), [this](const Damage& damage) { report(damage); },
            [this, total](std::uint64_t bytes) {
                if (!quiet_) console.show_progress(done_ += bytes, total);
            }};
}

std::string Session::reopening_arguments() const {
    const std::string path = paths()[0];
    return (path.starts_with('-') ? "-i " : "") + shell_quoted(path) + reopening_options_ +
           (instance_ ? " --instance " + shell_quoted(*instance_) : "");
}

void Session::print_result(std::string_view text) {
    console.clear_progress();
    console.print_as_is(text);
}

void Session::notice(std::string_view message) {
    if (!quiet_) console.say(message);
}

void Session::report(const Damage& damage) {
    status_ = 1;
    if (++damage_count_ <= kMostDamageShown) console.say(damage.message());
}

void Session::report_headers() {
    for (std::size_t i = 0; reports_headers_ && i < captures_.size(); ++i) {
        const std::vector<Damage> entries = captures_[i]->damage->entries();
        while (files_[i].reported_damage < entries.size()) report(entries[files_[i].reported_damage++]);
    }
}

int Session::finish() {
    report_headers();
    console.clear_progress();
    if (damage_count_ > kMostDamageShown)
        console.say(
            fmt::format("and {} more damaged parts; `traceevt check` lists them", damage_count_ - kMostDamageShown));
    return status_;
}

}  // namespace traceevt::tool
