#include "session.hpp"

namespace traceevt::tool {
namespace {

constexpr std::uint64_t kMostDamageShown = 100;

bool is_relative(std::string_view time) {
    return trimmed(time).starts_with('+') || trimmed(time).starts_with('-');
}

}  // namespace

const Trace& Session::open() {
    if (files_.size() > 1)
        throw Error(fmt::format("this command reads one file, and got '{}' and '{}'", files_[0].path, files_[1].path));
    return open_several();
}

const Trace& Session::open_several() {
    if (files_.empty()) add_file(default_path);
    open_options.live =
        open_options.live && !is_relative(from_) && !is_relative(to_) && !(length_ && from_.empty() && to_.empty());
    if (selection_.cpus.size() == 1) open_options.cpu = selection_.cpus[0];
    std::vector<Input> inputs;
    for (const File& file : files_) {
        OpenOptions& own = inputs.emplace_back(Input{file.path, open_options}).options;
        if (file.time_offset != 0) own.time_offset = file.time_offset;
        if (file.ticks_per_second != 0) own.ticks_per_second = file.ticks_per_second;
    }
    const Trace& trace = traces_.emplace_back(Trace::open_merged(inputs));
    // Pages from a pipe are to be seen as they arrive.
    const auto is_pipe = [](const File& file) {
        std::error_code ignored;
        return std::filesystem::is_fifo(file.path == "-" ? "/dev/stdin" : file.path, ignored);
    };
    if (!open_options.live || std::ranges::none_of(files_, is_pipe)) console.allow_pager();
    report_headers();
    return trace;
}

const Trace& Session::open_baseline(const std::string& path) {
    OpenOptions options = open_options;
    if (files_[0].ticks_per_second != 0) options.ticks_per_second = files_[0].ticks_per_second;
    const Trace& trace = traces_.emplace_back(Trace::open(path, options));
    report_headers();
    return trace;
}

void Session::set_window(Selection& selection, const Trace& trace) const {
    const TimeUnit unit = trace.unit(selection.instance);
    if (!from_.empty()) selection.from = trace.parse_time(from_, selection.instance);
    if (!to_.empty()) selection.to = trace.parse_time(to_, selection.instance);
    if (selection.from > selection.to)
        throw Error(fmt::format("--from ({}) is after --to ({})", time_text(selection.from, unit),
                                time_text(selection.to, unit)));
    if (!length_) return;
    if (!from_.empty() && !to_.empty()) throw Error("--for goes with --from or with --to, not with both");
    const std::uint64_t length = parse_duration(*length_, unit);
    if (!to_.empty()) {
        selection.from = selection.to - std::min(length, selection.to);
        return;
    }
    if (from_.empty()) selection.from = trace.parse_time("+0", selection.instance);
    selection.to = selection.from + std::min(length, UINT64_MAX - selection.from);
}

Selection Session::selection(const Trace& trace) {
    Selection selection = selection_;
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const FileFilters& own = files_[i].filters;
        if (files_.size() == 1) {
            std::ranges::copy(own.filters, std::back_inserter(selection.filters));
            std::ranges::copy(own.excluded, std::back_inserter(selection.excluded));
        } else if (!own.filters.empty() || !own.excluded.empty()) {
            selection.file_filters[i] = own;
        }
    }
    set_window(selection, trace);
    // A pass ends with the damage in headers, which `report_headers` says, most of it much earlier.
    selection.on_damage = [this, trace](const Damage& damage) {
        if (std::ranges::count(header_damage_, damage) == 0 && std::ranges::count(trace.damage(), damage) == 0)
            report(damage);
    };
    if (quiet_) return selection;
    selection.on_notice = [this](const std::string& message) { console.say(message); };
    selection.on_progress = [this](std::uint64_t done, std::uint64_t total) { console.show_progress(done, total); };
    return selection;
}

std::string Session::reopening_arguments() const {
    const std::string& path = files_.at(0).path;
    return (path.starts_with('-') ? "-i " : "") + shell_quoted(path) + reopening_options_ +
           (selection_.instance ? " --instance " + shell_quoted(*selection_.instance) : "");
}

void Session::print_result(std::string_view text) {
    console.clear_progress();
    console.sink()(text);
}

void Session::report(const Damage& damage) {
    status_ = 1;
    if (++damage_count_ <= kMostDamageShown) console.say(damage.message());
}

void Session::report_headers() {
    if (!reports_headers_) return;
    std::vector<Damage> all;
    for (const Trace& trace : traces_) std::ranges::copy(trace.damage(), std::back_inserter(all));
    for (const Damage& damage : all) {
        if (std::ranges::count(header_damage_, damage) == 0) report(damage);
    }
    header_damage_ = std::move(all);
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
