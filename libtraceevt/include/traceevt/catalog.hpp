/// @file
/// What gives payload bytes their meaning: event formats, symbols, task names and strings of one kernel.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <traceevt/event_type.hpp>

namespace traceevt {

/// The kernel symbol that an address lies in. The views live as long as whatever resolved it.
struct Symbol {
    /// Without the module.
    std::string_view name;
    /// Empty for the kernel itself.
    std::string_view module;
    /// Where it starts.
    std::uint64_t address = 0;
    /// Not known for the last symbol of a stretch of code.
    std::optional<std::uint64_t> size;
};

/// Where a process's code comes from. The view lives as long as the Catalog.
struct CodePlace {
    /// The path on the recorded machine.
    std::string_view file;
    /// In that file. For code that a JIT compiler made, its address.
    std::uint64_t offset = 0;
};

/// What every layout shows for a task with no known name. A NUL follows it.
inline constexpr std::string_view kUnnamedTask = "<...>";

/// One line of `saved_cmdlines`.
struct TaskName {
    /// The kernel's pid, which is a thread's id.
    std::int32_t pid = 0;
    /// The kernel's `comm`.
    std::string name;
};

/// The tasks in the text of tracefs's `saved_cmdlines`, by rising pid, without pid 0. Of two with one pid, the first
/// counts.
[[nodiscard]] TRACEEVT_API std::vector<TaskName> parse_saved_cmdlines(std::string text);

/// The inside of a Catalog, which only the library sees.
struct CatalogParts;

/// A Trace brings its own Catalog; for bare bytes, fill one from text. Once it is filled, any number of threads may
/// use its const members. All views and pointers live as long as the Catalog, or until their table is set anew.
class TRACEEVT_API Catalog {
public:
    /// An empty one. Throws Error unless `long` has 4 or 8 bytes.
    explicit Catalog(Abi abi = {});
    /// Types, fields and views stay valid when it is moved.
    Catalog(Catalog&& other) noexcept;
    /// Takes over the other.
    Catalog& operator=(Catalog&& other) noexcept;
    Catalog(const Catalog&) = delete;
    Catalog& operator=(const Catalog&) = delete;
    ~Catalog();

    /// Reads a tracefs folder, live or copied, or its `events` folder. No text file states the byte order.
    [[nodiscard]] static Catalog from_folder(const std::filesystem::path& folder, ByteOrder order = ByteOrder::Little);

    /// Takes the text of one `format` file. Throws Error if it has no name or id. Of two with one id, the first counts.
    const EventType& add_format(std::string system, std::string text);
    /// Takes the text of `/proc/kallsyms`.
    void set_symbols(std::string kallsyms);
    /// The same from a function, which is called when a symbol is first needed.
    void set_symbol_source(std::function<std::string()> kallsyms);
    /// Takes the text of tracefs's `saved_cmdlines`.
    void set_task_names(std::string saved_cmdlines);
    /// Takes the text of tracefs's `printk_formats`.
    void set_strings(std::string printk_formats);
    /// Takes files of `/sys/kernel/btf`: `vmlinux`, and modules after it. Throws Error if it is not BTF.
    void add_btf(std::string btf);

    /// That of the traced kernel.
    [[nodiscard]] Abi abi() const noexcept;
    /// In the order in which they were added.
    [[nodiscard]] std::span<const EventType* const> event_types() const noexcept;
    /// Null if there is none.
    [[nodiscard]] const EventType* find(std::uint16_t id) const noexcept;
    /// Null if there is none. An empty `system` matches any.
    [[nodiscard]] const EventType* find(std::string_view system, std::string_view name) const noexcept;
    /// The type of a payload, by its first two bytes. Null if there is none.
    [[nodiscard]] const EventType* type_of(Bytes payload) const noexcept;
    /// Like `find`, but throws Error, with the nearest name, if there is none.
    [[nodiscard]] const EventType& event_type(std::string_view system, std::string_view name) const;
    /// The types that `event`, `system`, `system/event` or `system:event` selects. Each part is a glob, or a regular
    /// expression that must match whole. Letter case does not matter. Empty if there are none, or it is no pattern.
    [[nodiscard]] std::vector<const EventType*> find_all(std::string_view pattern) const;
    /// Like `find_all`, but throws Error, with the nearest name or the pattern's fault, if there are none.
    [[nodiscard]] std::vector<const EventType*> event_types(std::string_view pattern) const;
    /// Whether the text is well formed as such a pattern, whatever it selects.
    [[nodiscard]] static bool is_pattern(std::string_view text);

    /// Nothing for an address outside the kernel and its modules. It also takes one of `Event::frame_keys`, and then
    /// the Symbol's `address` is a key too.
    [[nodiscard]] std::optional<Symbol> symbol(std::uint64_t address) const;
    /// For one of `Event::frame_keys`. Nothing for the kernel's code, and for an address in no map.
    [[nodiscard]] std::optional<CodePlace> code_place(std::uint64_t key) const;
    /// How many symbols there are.
    [[nodiscard]] std::size_t symbol_count() const;
    /// The text of kallsyms. The name of each Symbol is a view into it.
    [[nodiscard]] std::string_view symbols_text() const;
    /// `<idle>` for pid 0.
    [[nodiscard]] std::optional<std::string_view> task_name(std::int32_t pid) const;
    /// The constant string or trace_printk format at an address.
    [[nodiscard]] std::optional<std::string_view> string_at(std::uint64_t address) const;

    /// The text of `saved_cmdlines`.
    [[nodiscard]] std::string_view task_names_text() const;
    /// The text of `printk_formats`.
    [[nodiscard]] std::string_view strings_text() const;
    /// What `add_btf` was given, `vmlinux` first.
    [[nodiscard]] std::vector<std::string_view> btf_files() const;
    /// A line for each symbol, by address, as `report -f` prints them.
    [[nodiscard]] std::string symbols_listing() const;
    /// The same for each constant string.
    [[nodiscard]] std::string strings_listing() const;
    /// A function's, as C declares them: `struct file *file`. Nothing unless BTF has the function.
    [[nodiscard]] std::optional<std::vector<std::string>> parameters_of(std::string_view function) const;

private:
    friend const CatalogParts& parts_of(const Catalog& catalog) noexcept;
    friend CatalogParts& parts_of(Catalog& catalog) noexcept;

    std::unique_ptr<CatalogParts> parts_;
};

}  // namespace traceevt
