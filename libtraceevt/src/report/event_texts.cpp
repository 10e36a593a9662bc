#include "report/event_texts.hpp"

#include <fmt/core.h>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "stream/environments.hpp"

namespace traceevt {

EventTexts::EventTexts(const ReportSetup& setup, const Lane& lane, NameNumbers& names)
    : environment(
          environment_of(*setup.plan, lane.boot, setup.options->kernel_layout ? Dialect::Kernel : Dialect::TraceCmd)),
      graph(environment, setup.files[lane.file].graph, setup.options->graph),
      addresses(environment, names),
      setup_(&setup),
      file_(&setup.files[lane.file]),
      context_{.order = lane.order()} {}

void EventTexts::add(std::uint16_t id) {
    if (id >= entries_.size()) entries_.resize(id + 1U);
    auto entry = std::make_unique<Entry>();
    const EventType* type = environment.catalog().find(id);
    const Style style = file_->style_of(id);
    const std::string name = type == nullptr ? fmt::format("?({})", id) : type->name();
    if (!setup_->options->kernel_layout) {
        entry->name =
            PaddedText{fmt::format(" {}: {}", name, std::string(20 - std::min<std::size_t>(20, name.size()), ' '))};
    } else if (type == nullptr || style == Style::Fields || kernel_shows_name(*type)) {
        entry->name = PaddedText{name + (style == Style::Fields ? ":" : ": ")};
    }
    if (type != nullptr) {
        entry->program.emplace(compile_event(environment, *type, style, setup_->options->plugins));
        entry->role = file_->role_of(id);
        entry->drops_newline = !setup_->options->kernel_layout || is_message(*type);
        entry->is_message = is_message(*type) && style == Style::Kernel;
        entry->is_left_to_line = entry->role == ReportSetup::File::Role::Graph && setup_->has_kernel_graph;
        const bool has_rows = entry->program->row_room() != 0 && entry->role != ReportSetup::File::Role::Graph &&
                              !setup_->options->for_terminal;
        if (has_rows) {
            entry->row_room = static_cast<std::uint32_t>(entry->program->row_room());
            entry->least_row_size = static_cast<std::uint32_t>(entry->program->needed_size());
        }
    }
    entries_[id] = std::move(entry);
}

void EventTexts::escape_newlines(TextBuffer& out, std::size_t start, const Record& record) const {
    const std::string_view written = out.view().substr(start);
    const std::string_view inner = written.substr(0, written.find_last_not_of('\n') + 1);
    if (!inner.contains('\n')) return;
    // A stack has lines of its own, and so have a few formats.
    const EventType* type = environment.catalog().find(record.type);
    const auto holds_newline = [&](const Field& field) {
        return !field.is_number() && field.text(record.payload()).value_or("").contains('\n');
    };
    if (type != nullptr && (is_stack(*type) || (type->print_format().contains("\\n") &&
                                                std::ranges::none_of(type->own_fields(), holds_newline))))
        return;
    const std::string text{written};
    const std::size_t size = inner.size();
    out.truncate(start);
    append_on_one_line(out, std::string_view{text}.substr(0, size));
    out.append(std::string_view{text}.substr(size));
}

}  // namespace traceevt
