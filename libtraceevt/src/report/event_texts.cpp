#include "report/event_texts.hpp"

#include <fmt/core.h>

namespace traceevt {
namespace {

Environment environment_of(const ReportSetup& setup, const Lane& lane) {
    const std::optional<EarlierBoot>& boot = setup.groups[lane.group].boot;
    return {lane.capture->catalog, setup.options->kernel_layout ? Dialect::Kernel : Dialect::TraceCmd, lane.unit(),
            boot ? &*boot : nullptr};
}

}  // namespace

EventTexts::EventTexts(const ReportSetup& setup, const Lane& lane, NameNumbers& names)
    : environment(environment_of(setup, lane)),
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
    }
    entries_[id] = std::move(entry);
}

}  // namespace traceevt
