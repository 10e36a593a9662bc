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
        /// By id.
        std::vector<std::unique_ptr<Program>> programs;
        /// For callers that name the type or field, by its address: two types can have one id.
        std::unordered_map<const EventType*, Program> formats;
        std::unordered_map<const EventType*, Program> field_lists;
        std::unordered_map<const Field*, Program> values;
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

    std::string_view run(const Program& program, Bytes payload, std::uint64_t timestamp) {
        context.payload = payload;
        context.time = timestamp;
        context.failed = false;
        text.clear();
        program.write(context, text);
        return text.view();
    }

    /// Runs the program that `table` has for the subject, which is compiled on first use.
    template <class Table, class Compile>
    std::string_view run(Table Compiled::* table, typename Table::key_type subject, Bytes payload,
                         std::uint64_t timestamp, Compile compile) {
        if (bare == nullptr) bare = &compiled_for(nullptr);
        Table& programs = bare->*table;
        auto found = programs.find(subject);
        if (found == programs.end()) found = programs.emplace(subject, compile(bare->environment)).first;
        return run(found->second, payload, timestamp);
    }

    std::string_view print(Bytes payload, std::uint64_t timestamp, const Lane* lane) {
        const EventType* type = catalog->type_of(payload);
        if (type == nullptr) return "?";
        const auto own = printers.find(type->id());
        const std::optional<std::string> own_text =
            own == printers.end() || !own->second ? std::nullopt : own->second(*type, payload);
        if (own_text) {
            text.clear();
            text.append(*own_text);
        } else {
            Compiled& ready = compiled_for(lane);
            auto& programs = ready.programs;
            if (type->id() >= programs.size()) programs.resize(type->id() + 1U);
            std::unique_ptr<Program>& program = programs[type->id()];
            if (!program) program = std::make_unique<Program>(compile_event(ready.environment, *type, style));
            run(*program, payload, timestamp);
        }
        text.drop_final_newline(0);
        return text.view();
    }

    void drop_programs() {
        compiled.clear();
        bare = nullptr;
    }

    const Catalog* catalog;
    Style style;
    Context context;
    SymbolResolver resolver;
    decltype(Environment::helpers) helpers;
    std::unordered_map<std::uint16_t, EventPrinter> printers;
    /// It is dropped when a resolver or helper changes.
    std::map<const Instance*, std::unique_ptr<Compiled>> compiled;
    /// The one for payloads that come from no instance, once it is made.
    Compiled* bare = nullptr;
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

std::string_view Printer::format_text(const EventType& type, Bytes payload, std::uint64_t timestamp) {
    return state_->run(&State::Compiled::formats, &type, payload, timestamp,
                       [&](Environment& environment) { return compile_event(environment, type, state_->style); });
}

std::string_view Printer::fields_text(const EventType& type, Bytes payload) {
    return state_->run(&State::Compiled::field_lists, &type, payload, 0,
                       [&](Environment& environment) { return compile_event(environment, type, Style::Fields); });
}

std::string_view Printer::field_text(const EventType& type, const Field& field, Bytes payload) {
    return state_->run(&State::Compiled::values, &field, payload, 0, [&](Environment& environment) {
        const PrintFormat own{environment, type, type.print_format()};
        return Program{environment, PrintFormat{environment, type, field_format(field, own)}};
    });
}

std::vector<std::string> Printer::gaps(const EventType& type) {
    return unknowns_of(state_->compiled_for(nullptr).environment, type, state_->style);
}

void Printer::set_symbol_resolver(SymbolResolver resolver) {
    state_->drop_programs();
    state_->resolver = std::move(resolver);
}

void Printer::set_event_printer(const EventType& type, EventPrinter printer) {
    state_->printers[type.id()] = std::move(printer);
}

void Printer::add_number_helper(std::string name, NumberHelper helper) {
    state_->drop_programs();
    state_->helpers[std::move(name)] = std::move(helper);
}

void Printer::add_text_helper(std::string name, TextHelper helper) {
    state_->drop_programs();
    state_->helpers[std::move(name)] = std::move(helper);
}

}  // namespace traceevt
