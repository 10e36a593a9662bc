#include "session.hpp"

#include <csignal>

#include "catalog/parts.hpp"
#include "stream/survey.hpp"

namespace traceevt::tool {
namespace {

constexpr std::uint64_t kMostDamageShown = 100;

std::atomic<int> caught_signal = 0;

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
    if (const std::optional<TimeSpan> span = starts_at_zero ? time_span({captures_, {}}, true) : std::nullopt) {
        for (Capture& capture : opened_) capture.corrections.asked_offset -= span->first;
    }
    report_headers();
    for (const std::string& name : filter.task_names) {
        const auto has_task = [&](const Capture* capture) {
            return capture->perf || !capture->catalog.parts().tasks->pids_named(name).empty();
        };
        if (!contains(name, ",") && std::ranges::none_of(captures_, has_task))
            notice(fmt::format("no task in the saved names is called '{}'", name));
    }
    return captures_;
}

Request Session::request() const {
    Request request{.filter = filter, .cpus = cpus_, .instance = instance_};
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const FilterRequest& own = files_[i].filter;
        if (files_.size() == 1) {
            std::ranges::copy(own.keep, std::back_inserter(request.filter.keep));
            std::ranges::copy(own.drop, std::back_inserter(request.filter.drop));
        } else if (!own.keep.empty() || !own.drop.empty()) {
            request.own_filters[i] = own;
        }
    }
    if (!from_.empty()) request.from = resolve_time(captures_, from_);
    if (!to_.empty()) request.to = resolve_time(captures_, to_);
    if (request.from > request.to) {
        const TimeUnit unit = captures_[0]->unit();
        throw Error(
            fmt::format("--from ({}) is after --to ({})", time_text(request.from, unit), time_text(request.to, unit)));
    }
    return request;
}

RunOptions Session::run_options(std::uint64_t total) {
    return {threads_ != 0 ? threads_ : available_cores(), [this](const Damage& damage) { report(damage); },
            [this, total](std::uint64_t bytes) {
                if (caught_signal != 0) throw Interrupted{caught_signal};
                if (!quiet_) console.show_progress(done_ += bytes, total);
            }};
}

std::string Session::reopening_arguments() const {
    const std::string path = paths()[0];
    return (path.starts_with('-') ? "-i " : "") + shell_quoted(path) + reopening_options_;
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

void Session::unwind_on_signals() {
    console.allow_progress();
    // A pipe that is waiting would keep the signal waiting too.
    if (std::ranges::any_of(captures_, &Capture::is_live)) return;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(number, [](int caught) { caught_signal = caught; }) == SIG_IGN)
            std::ignore = std::signal(number, SIG_IGN);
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
