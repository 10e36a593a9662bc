#include <unordered_map>

#include "api/event_batch.hpp"
#include "print/stand_ins.hpp"
#include "stream/environments.hpp"

namespace traceevt {

struct Printer::State {
    /// Programs for one clock and one boot. An instance can have its own of either.
    struct Compiled {
        Compiled(const State& state, Environment made) : environment(std::move(made)) {
            environment.resolver = state.resolver;
            environment.helpers = state.helpers;
        }

        Environment environment;
        std::vector<std::unique_ptr<Program>> programs;
    };

    Compiled& compiled_for(const Lane* lane) {
        if (lane != nullptr && &lane->capture->catalog != catalog) throw Error("this event is of another trace");
        std::unique_ptr<Compiled>& found = compiled[lane == nullptr ? nullptr : lane->instance];
        if (found) return *found;
        const Dialect dialect = style == Style::Kernel ? Dialect::Kernel : Dialect::TraceCmd;
        found = std::make_unique<Compiled>(*this, lane == nullptr
                                                      ? Environment{*catalog, dialect}
                                                      : environment_of(*lane->capture, *lane->instance, dialect));
        return *found;
    }

    std::string_view print(Bytes payload, std::uint64_t timestamp, const Lane* lane) {
        const EventType* type = catalog->type_of(payload);
        if (type == nullptr) return "?";
        const auto own = printers.find(type->id());
        const std::optional<std::string> own_text =
            own == printers.end() || !own->second ? std::nullopt : own->second(*type, payload);
        text.clear();
        if (own_text) {
            text.append(*own_text);
        } else {
            auto& [environment, programs] = compiled_for(lane);
            if (type->id() >= programs.size()) programs.resize(type->id() + 1U);
            std::unique_ptr<Program>& program = programs[type->id()];
            if (!program) program = std::make_unique<Program>(compile_event(environment, *type, style));
            context.payload = payload;
            context.time = timestamp;
            context.failed = false;
            program->write(context, text);
        }
        text.drop_final_newline(0);
        return text.view();
    }

    const Catalog* catalog;
    Style style;
    Context context;
    SymbolResolver resolver;
    decltype(Environment::helpers) helpers;
    std::unordered_map<std::uint16_t, EventPrinter> printers;
    /// It is dropped when a resolver or helper changes.
    std::map<const Instance*, std::unique_ptr<Compiled>> compiled;
    TextBuffer text;
};

Printer::Printer(const Catalog& catalog, Style style)
    : state_(std::make_unique<State>(State{&catalog, style, {.order = catalog.abi().order}})) {}
Printer::Printer(Printer&& other) noexcept = default;
Printer& Printer::operator=(Printer&& other) noexcept = default;
Printer::~Printer() = default;

std::string_view Printer::text(const Event& event) {
    return event.is_loss() ? ""
                           : state_->print(event.payload(), event.timestamp(), &detail::EventBatch::lane_of(event));
}

std::string_view Printer::text(Bytes payload, std::uint64_t timestamp) {
    return state_->print(payload, timestamp, nullptr);
}

std::vector<std::string> Printer::gaps(const EventType& type) {
    return gaps_of(state_->compiled_for(nullptr).environment, type, state_->style);
}

void Printer::set_symbol_resolver(SymbolResolver resolver) {
    state_->compiled.clear();
    state_->resolver = std::move(resolver);
}

void Printer::set_event_printer(const EventType& type, EventPrinter printer) {
    state_->printers[type.id()] = std::move(printer);
}

void Printer::add_number_helper(std::string name, NumberHelper helper) {
    state_->compiled.clear();
    state_->helpers[std::move(name)] = std::move(helper);
}

void Printer::add_text_helper(std::string name, TextHelper helper) {
    state_->compiled.clear();
    state_->helpers[std::move(name)] = std::move(helper);
}

}  // namespace traceevt
