#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "catalog/parts.hpp"

namespace traceevt {
namespace {

template <class Table>
void set_text(Lazy<Table>& table, std::string text) {
    if (text.size() > limits::kSectionSize) throw Error("the table is larger than the limit of 256 MiB");
    table.reset([text = std::move(text)]() mutable { return Table{without_carriage_returns(std::move(text))}; });
}

}  // namespace

Catalog::Catalog(Abi abi) : parts_(std::make_unique<CatalogParts>()) {
    if (abi.long_size != 4 && abi.long_size != 8) throw Error("a kernel's long has 4 or 8 bytes");
    parts_->abi = abi;
}

Catalog::Catalog(Catalog&& other) noexcept = default;
Catalog& Catalog::operator=(Catalog&& other) noexcept = default;
Catalog::~Catalog() = default;

const EventType& Catalog::add_format(std::string system, std::string text) {
    if (parts_->types->size() >= limits::kFormats) throw Error("there are more than the limit of 65,536 event formats");
    const EventType& type = parts_->types->emplace_back(std::move(system), std::move(text), parts_->abi);
    parts_->listed.push_back(&type);
    if (type.id() >= parts_->by_id.size()) parts_->by_id.resize(type.id() + 1U);
    if (parts_->by_id[type.id()] == nullptr) parts_->by_id[type.id()] = &type;
    return type;
}

void Catalog::set_symbols(std::string kallsyms) {
    parts_->has_only_stored_tables = false;
    set_text(parts_->symbols, std::move(kallsyms));
}

void Catalog::set_symbol_source(std::function<std::string()> kallsyms) {
    parts_->has_only_stored_tables = false;
    parts_->symbols.reset([kallsyms = std::move(kallsyms)] { return SymbolTable{kallsyms()}; });
}

void Catalog::set_task_names(std::string saved_cmdlines) {
    set_text(parts_->tasks, std::move(saved_cmdlines));
}

void Catalog::set_strings(std::string printk_formats) {
    parts_->has_only_stored_tables = false;
    set_text(parts_->strings, std::move(printk_formats));
}

void Catalog::add_btf(std::string btf) {
    parts_->has_only_stored_tables = false;
    BtfFiles files = *parts_->btf;
    auto file = std::make_shared<const Btf>(std::move(btf), files.empty() ? nullptr : files.front());
    if (!file->is_module()) files.clear();
    files.push_back(std::move(file));
    parts_->btf.reset([files] { return files; });
}

Abi Catalog::abi() const noexcept {
    return parts_->abi;
}

std::span<const EventType* const> Catalog::event_types() const noexcept {
    return parts_->listed;
}

const EventType* Catalog::find(std::uint16_t id) const noexcept {
    return id < parts_->by_id.size() ? parts_->by_id[id] : nullptr;
}

const EventType* Catalog::find(std::string_view system, std::string_view name) const noexcept {
    const auto found = std::ranges::find_if(parts_->listed, [&](const EventType* type) {
        return type->name() == name && (system.empty() || type->system() == system);
    });
    return found == parts_->listed.end() ? nullptr : *found;
}

const EventType* Catalog::type_of(Bytes payload) const noexcept {
    return payload.size() < 2 ? nullptr : find(load<std::uint16_t>(payload.data(), parts_->abi.order));
}

const EventType& Catalog::event_type(std::string_view system, std::string_view name) const {
    if (const EventType* type = find(system, name)) return *type;
    if (const EventType* type = find({}, name)) {
        throw Error(fmt::format("'{}' is in the system '{}', not '{}'", name, type->system(), system));
    }
    std::vector<std::string_view> names;
    for (const EventType* type : parts_->listed) names.emplace_back(type->name());
    throw Error(fmt::format("there is no event '{}'{}", name, suggestion(name, names)));
}

std::optional<CodePlace> Catalog::code_place(std::uint64_t key) const {
    const CodeFile* file = parts_->code ? parts_->code->file_of(key) : nullptr;
    if (file == nullptr) return std::nullopt;
    return CodePlace{file->origin().path, file->origin().base + (key & code_key::kOffsetMask)};
}

std::optional<Symbol> Catalog::symbol(std::uint64_t address) const {
    if (const std::shared_ptr<CodeFiles>& code = parts_->code) {
        if (const CodeFile* file = code->file_of(address)) return file->symbol(address & code_key::kOffsetMask);
        if (code_key::is_nowhere(address) || address == 0) return std::nullopt;
        if (parts_->symbols->size() == 0) code->note_unnamed_kernel();
        // A profile is compared with perf's, and so has its choice among aliases.
        if (const std::optional<Symbol> found = parts_->symbols->find(address))
            return parts_->symbols->last_alias(*found);
    }
    const std::optional<Symbol> found = parts_->symbols->find(address, true);
    if (!found || found->size || found->module.empty()) return found;
    if (parts_->uname.empty()) return parts_->symbols->find(address);
    const std::optional<Release> release = stated_release(*this);
    return release && *release < Release{6, 4} ? found : parts_->symbols->find(address);
}

std::size_t Catalog::symbol_count() const {
    return parts_->symbols->size();
}

std::string_view Catalog::symbols_text() const {
    return parts_->symbols->text();
}

std::optional<std::string_view> Catalog::task_name(std::int32_t pid) const {
    return parts_->tasks->find(pid);
}

std::optional<std::string_view> Catalog::string_at(std::uint64_t address) const {
    return parts_->strings->find(address);
}

std::vector<const EventType*> recorded_types(const Catalog& catalog) {
    std::vector<const EventType*> types = parts_of(catalog).listed;
    std::erase(types, parts_of(catalog).blk_type);
    return types;
}

}  // namespace traceevt
