#include <traceevt/event.hpp>
#include <unordered_map>

#include "print/stand_ins.hpp"

namespace traceevt {

struct Printer::State {
    State(const Catalog& catalog, Style wanted)
        : environment(catalog, wanted == Style::Kernel ? Dialect::Kernel : Dialect::TraceCmd),
          style(wanted),
          context{.order = catalog.abi().order} {}

    /// What was compiled or remembered may no longer hold.
    void forget() {
        programs.clear();
        environment.cache.clear();
    }

    Environment environment;
    Style style;
    Context context;
    std::vector<std::unique_ptr<Program>> programs;
    std::unordered_map<std::uint16_t, EventPrinter> printers;
    TextBuffer text;
};

Printer::Printer(const Catalog& catalog, Style style) : state_(std::make_unique<State>(catalog, style)) {}
Printer::Printer(Printer&& other) noexcept = default;
Printer& Printer::operator=(Printer&& other) noexcept = default;
Printer::~Printer() = default;

std::string_view Printer::text(const Event& event) {
    return event.is_loss() ? "" : text(event.payload(), event.timestamp());
}

std::string_view Printer::text(Bytes payload, std::uint64_t timestamp) {
    State& state = *state_;
    const EventType* type = state.environment.catalog().type_of(payload);
    if (type == nullptr) return "?";
    const auto own = state.printers.empty() ? state.printers.end() : state.printers.find(type->id());
    const std::optional<std::string> own_text =
        own == state.printers.end() || !own->second ? std::nullopt : own->second(*type, payload);
    state.text.clear();
    if (own_text) {
        state.text.append(*own_text);
    } else {
        if (type->id() >= state.programs.size()) state.programs.resize(type->id() + 1U);
        std::unique_ptr<Program>& program = state.programs[type->id()];
        if (!program) program = std::make_unique<Program>(compile_event(state.environment, *type, state.style));
        state.context.payload = payload;
        state.context.time = timestamp;
        state.context.failed = false;
        program->write(state.context, state.text);
    }
    state.text.drop_final_newline(0);
    return state.text.view();
}

std::vector<std::string> Printer::gaps(const EventType& type) {
    return gaps_of(state_->environment, type, state_->style);
}

void Printer::set_symbol_resolver(SymbolResolver resolver) {
    state_->forget();
    state_->environment.resolver = std::move(resolver);
}

void Printer::set_event_printer(const EventType& type, EventPrinter printer) {
    state_->printers[type.id()] = std::move(printer);
}

void Printer::add_number_helper(std::string name, NumberHelper helper) {
    state_->forget();
    state_->environment.helpers[std::move(name)] = std::move(helper);
}

void Printer::add_text_helper(std::string name, TextHelper helper) {
    state_->forget();
    state_->environment.helpers[std::move(name)] = std::move(helper);
}

}  // namespace traceevt
