/// @file
/// An event's text, from its print format.
#pragma once

#include <traceevt/catalog.hpp>
#include <traceevt/print_expression.hpp>

namespace traceevt {

class Event;

/// Whose way of printing to follow. The values are the kernel's in all of them.
enum class Style : std::uint8_t {
    Kernel,    ///< As in tracefs's `trace` file.
    TraceCmd,  ///< As `trace-cmd report`, with its stock plugins.
    Format,    ///< As `trace-cmd report -N`: the print format alone.
    Fields,    ///< As `trace-cmd report -R`: ` name=value` for each field.
};

/// One argument of a helper function: a number, or the bytes that a pointer into the record leads to.
struct Argument {
    /// Extended to 64 bits as its C type says.
    std::uint64_t number = 0;
    /// Empty for a number.
    Bytes bytes;
};

/// Its answers are remembered, so it must give the same for the same address. The views must outlive the Printer.
using SymbolResolver = std::function<std::optional<Symbol>(std::uint64_t address)>;
/// Gives nothing if the result is not known, which prints as `?`.
using NumberHelper = std::function<std::optional<std::uint64_t>(std::span<const Argument>)>;
/// The same for a function that returns a string.
using TextHelper = std::function<std::optional<std::string>(std::span<const Argument>)>;
/// Gives nothing to leave this record to its print format.
using EventPrinter = std::function<std::optional<std::string>(const EventType&, Bytes payload)>;

/// Compiles each print format on first use and remembers text, so each thread needs its own Printer.
/// It must not outlive the Catalog.
class TRACEEVT_API Printer {
public:
    /// Nothing is compiled yet, so this is cheap.
    explicit Printer(const Catalog& catalog, Style style = Style::Kernel);
    /// It takes along all that was compiled and set.
    Printer(Printer&& other) noexcept;
    /// Takes over the other.
    Printer& operator=(Printer&& other) noexcept;
    Printer(const Printer&) = delete;
    Printer& operator=(const Printer&) = delete;
    ~Printer();

    /// The text that follows the event's name, with no final newline. A value that is not known shows as `?`.
    /// The view is valid until the next call on this Printer.
    [[nodiscard]] std::string_view text(const Event& event);
    /// The same for a bare payload. `timestamp` matters only to `func_repeats`.
    [[nodiscard]] std::string_view text(Bytes payload, std::uint64_t timestamp = 0);
    /// All that the format of one of the Catalog's types writes, with its final newline if it has one. It does not ask
    /// an EventPrinter, so one that runs on another Printer can build on it.
    [[nodiscard]] std::string_view format_text(const EventType& type, Bytes payload, std::uint64_t timestamp = 0);
    /// ` name=value` for each field after the common ones, whatever the Printer's style.
    [[nodiscard]] std::string_view fields_text(const EventType& type, Bytes payload);
    /// One value of that list, or a common field's. The field is one of `type.fields()`.
    [[nodiscard]] std::string_view field_text(const EventType& type, const Field& field, Bytes payload);
    /// Why parts of a type's text will show as `?`. Empty if its format can be evaluated in full.
    [[nodiscard]] std::vector<std::string> gaps(const EventType& type);

    /// The format string of the type's print format, and then each of its arguments.
    [[nodiscard]] std::vector<PrintExpression> expressions(const EventType& type);
    /// What the function tracers print between a call's parentheses, by the function's prototype in BTF.
    [[nodiscard]] std::string_view arguments_text(std::string_view function, std::span<const std::uint64_t> registers);
    /// The symbol that an address in a bare payload prints as.
    [[nodiscard]] std::optional<Symbol> symbol(std::uint64_t address);

    /// Takes bare payloads to be of an earlier boot, by the text of their instance's `last_boot_info` and of the
    /// present
    /// `/proc/modules`. The Catalog must have its symbols.
    void set_earlier_boot(std::string_view last_boot_info, std::string_view modules);
    /// Takes the place of the Catalog's symbols.
    void set_symbol_resolver(SymbolResolver resolver);
    /// Takes the place of the type's print format.
    void set_event_printer(const EventType& type, EventPrinter printer);
    /// Defines a function that print formats call. It takes the place of a built-in one of that name.
    void add_number_helper(std::string name, NumberHelper helper);
    /// The same for a function that returns a string.
    void add_text_helper(std::string name, TextHelper helper);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Spells the state of interrupts, rescheduling, context and preemption, such as `d.h21`.
/// Any number of threads may use it. It must not outlive the Catalog.
class TRACEEVT_API FlagsPrinter {
public:
    /// The columns depend on the kernel, so the Catalog must have its formats. Any style but Kernel is trace-cmd's.
    explicit FlagsPrinter(const Catalog& catalog, Style style = Style::Kernel);

    /// `?` if the payload is too short for the common fields.
    [[nodiscard]] std::string text(Bytes payload) const;

private:
    struct Columns;
    std::shared_ptr<const Columns> columns_;
};

}  // namespace traceevt
