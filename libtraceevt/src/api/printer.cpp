#include <unordered_map>

#include "api/event_batch.hpp"
#include "base/cached_map.hpp"
#include "catalog/parts.hpp"
#include "print/expression_tree.hpp"
#include "print/function_arguments.hpp"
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
        CachedMap<std::unique_ptr<Program>> formats;
        std::unordered_map<const EventType*, Program> field_lists;
        std::unordered_map<const Field*, Program> values;
        ArgumentPrinter arguments{environment};
    };

    Compiled& compiled_for(const Lane* lane) {
        if (lane != nullptr && &lane->capture->catalog != catalog) throw Error("this event is of another trace");
        std::unique_ptr<Compiled>& found = compiled[lane == nullptr ? nullptr : lane->instance];
        if (found) return *found;
        const Dialect dialect = style == Style::Kernel ? Dialect::Kernel : Dialect::TraceCmd;
        found = std::make_unique<Compiled>(
            *this, lane == nullptr ? Environment{*catalog, dialect, TimeUnit::Nanoseconds, boot ? &*boot : nullptr}
                                   : environment_of(*lane->capture, *lane->instance, dialect));
        return *found;
    }

    Compiled& for_bare_payloads() {
        if (bare == nullptr) bare = &compiled_for(nullptr);
        return *bare;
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
        Table& programs = for_bare_payloads().*table;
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
    std::optional<EarlierBoot> boot;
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
    State::Compiled& compiled = state_->for_bare_payloads();
    const auto key = reinterpret_cast<std::uintptr_t>(&type);
    std::unique_ptr<Program>& program = compiled.formats[key];
    if (!program) program = std::make_unique<Program>(compile_event(compiled.environment, type, state_->style));
    return state_->run(*program, payload, timestamp);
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

std::vector<PrintExpression> Printer::expressions(const EventType& type) {
    return expressions_of(state_->for_bare_payloads().environment, type);
}

std::string_view Printer::arguments_text(std::string_view function, std::span<const std::uint64_t> registers) {
    state_->text.clear();
    state_->for_bare_payloads().arguments.write(state_->text, function, registers);
    return state_->text.view();
}

std::optional<Symbol> Printer::symbol(std::uint64_t address) {
    return state_->for_bare_payloads().environment.symbol(address);
}

void Printer::set_earlier_boot(std::string_view last_boot_info, std::string_view modules) {
    state_->drop_programs();
    state_->boot = earlier_boot_of(last_boot_info, modules, *parts_of(*state_->catalog).symbols);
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
