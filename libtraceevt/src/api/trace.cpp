#include "catalog/shared_tables.hpp"
#include "filter/event_names.hpp"
#include "input/open.hpp"
#include "stream/job.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

using detail::OpenFiles;

/// `captures` go with `inputs`.
Trace with_times_settled(std::vector<Capture> captures, const std::vector<Input>& inputs) {
    std::vector<std::shared_ptr<OpenFiles::File>> files;
    std::vector<Capture*> from_zero;
    for (std::size_t i = 0; i < captures.size(); ++i) {
        Capture& capture = files.emplace_back(std::make_shared<OpenFiles::File>(std::move(captures[i])))->capture;
        keep_times_above_zero(capture);
        if (inputs[i].options.starts_at_zero) from_zero.push_back(&capture);
    }
    if (!from_zero.empty()) align_times(from_zero);
    return OpenFiles::make_trace(std::move(files));
}

}  // namespace

Trace Trace::open(const std::filesystem::path& path, const OpenOptions& options) {
    return open_merged({{path, options}});
}

Trace Trace::from_bytes(Bytes bytes, const OpenOptions& options) {
    std::vector<Capture> captures;
    captures.push_back(open_capture(memory_source(std::string{as_text(bytes)}, "bytes"), options));
    return with_times_settled(std::move(captures), {{.options = options}});
}

Trace Trace::open_merged(const std::vector<Input>& inputs) {
    if (inputs.empty()) throw Error("there is no file to open");
    std::vector<Capture> captures;
    SharedTables tables;
    for (auto [path, options] : inputs) {
        // A merge waits for each file's next record, which a live one may not send.
        options.live = options.live && inputs.size() == 1;
        captures.push_back(open_capture(path, options));
        // Other inputs point to types that they made.
        if (inputs.size() > 1 && captures.back().has_subbuffers()) tables.share(captures.back().catalog);
    }
    return with_times_settled(std::move(captures), inputs);
}

std::vector<Trace> Trace::files() const {
    std::vector<Trace> traces;
    for (const auto& file : files_->files) traces.push_back(OpenFiles::make_trace({file}));
    return traces;
}

const std::string& Trace::name() const noexcept {
    return files_->captures[0]->name;
}

const Catalog& Trace::catalog() const noexcept {
    return files_->captures[0]->catalog;
}

const EventType& Trace::event_type(std::string_view name) const {
    return one_type_named(catalog(), name);
}

void Trace::validate(const Selection& selection) const {
    Plan::validate(files_->captures, selection);
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> Trace::time_span() const {
    const std::optional<TimeSpan> span = traceevt::time_span(Plan{start_reading(*this, {.several_files = true}), {}});
    return span ? std::optional{std::pair{span->first, span->last}} : std::nullopt;
}

std::uint64_t Trace::parse_time(std::string_view text, const std::optional<std::string>& instance) const {
    return resolve_time(files_->captures, text, instance);
}

TimeUnit Trace::unit(const std::optional<std::string>& instance) const {
    return unit_of(files_->captures, instance);
}

bool Trace::counts_nanoseconds() const {
    return files_->captures[0]->unit() == TimeUnit::Nanoseconds;
}

std::uint32_t Trace::cpu_count() const noexcept {
    return files_->captures[0]->cpu_count;
}

std::vector<std::string> Trace::instances() const {
    std::vector<std::string> names;
    for (const Instance& instance : files_->captures[0]->instances) names.push_back(instance.name);
    return names;
}

std::vector<Damage> Trace::damage() const {
    std::vector<Damage> all;
    for (const Capture* capture : files_->captures)
        std::ranges::move(capture->damage->entries(), std::back_inserter(all));
    return all;
}

}  // namespace traceevt
