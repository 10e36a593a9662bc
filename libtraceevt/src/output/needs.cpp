#include "output/needs.hpp"

#include <deque>
#include <mutex>

#include "catalog/parts.hpp"
#include "print/stand_ins.hpp"
#include "stream/environments.hpp"

namespace traceevt {
namespace {

/// The same kernel, as a file with no BTF would describe it.
Catalog without_btf(const Catalog& catalog) {
    const CatalogParts& parts = parts_of(catalog);
    Catalog bare{catalog.abi()};
    parts_of(bare).uname = parts.uname;
    parts_of(bare).symbols.reset([&parts] { return SymbolTable{std::string{parts.symbols->text()}}; });
    parts_of(bare).strings.reset([&parts] { return *parts.strings; });
    parts_of(bare).tasks.reset([&parts] { return *parts.tasks; });
    parts_of(bare).pads_records_to_8.reset([&parts] { return *parts.pads_records_to_8; });
    return bare;
}

/// Prints one instance's records in every style, and notes what that looks up. One to a thread.
class NeedFinder {
public:
    NeedFinder(const Lane& lane, const Catalog& bare, TableNeeds& needs)
        : catalog_(&lane.capture->catalog),
          needs_(&needs),
          kernel_(environment_of(*lane.capture, *lane.instance, Dialect::Kernel)),
          trace_cmd_(environment_of(*lane.capture, *lane.instance, Dialect::TraceCmd)),
          bare_(kernel_.with_catalog(bare)),
          context_{.order = lane.order()} {
        kernel_.looked_up = trace_cmd_.looked_up = &needs.addresses;
        needs.modules |= lane.instance->boot.has_value();
    }

    void add(const Record& record) {
        if (record.type >= types_.size()) types_.resize(record.type + 1U);
        if (!types_[record.type]) learn(record.type, *(types_[record.type] = std::make_unique<Type>()));
        const Type& type = *types_[record.type];
        add_pid(common::pid(record.data, context_.order));
        for (const Field* field : type.pids)
            add_pid(static_cast<std::int32_t>(field->number(record.payload()).value_or(0)));
        needs_->record_bytes += record.size;
        text_.clear();
        for (const Field* field : type.functions)
            kernel_.write_symbol(text_, field->number(record.payload()).value_or(0), SymbolForm::Name);
        context_.payload = record.payload();
        context_.time = record.time;
        if (may_look_up_more(type, record)) {
            for (const Program& program : type.programs) print(program, text_);
        }
        needs_->btf |= record.size >= type.size_with_arguments;
        if (type.without_btf && !needs_->btf) {
            needs_->btf = print(*type.with_btf, text_) != print(*type.without_btf, other_text_);
        }
    }

private:
    struct Type {
        /// Of each style, the steps that look something up.
        std::deque<Program> programs;
        /// For a record of at least the one size and less than the other, these numbers decide what those look up.
        std::vector<Slice> keys;
        std::size_t keyed_from = 0;
        std::size_t keyed_below = SIZE_MAX;
        /// Those of its keys in `known_keys_` follow this one.
        std::uint32_t owner = 0;
        /// The kernel's whole text, if BTF might fill a gap in it.
        std::optional<Program> with_btf;
        std::optional<Program> without_btf;
        std::vector<const Field*> pids;
        /// A function graph names these, though the formats of older kernels show them as numbers.
        std::vector<const Field*> functions;
        /// From this size on a record shows a traced function's arguments, which BTF names.
        std::uint32_t size_with_arguments = UINT32_MAX;
    };

    bool may_look_up_more(const Type& type, const Record& record) {
        if (record.size < type.keyed_from || record.size >= type.keyed_below) return true;
        bool has_new = type.keys.empty();
        std::uint32_t owner = type.owner;
        for (const Slice& key : type.keys) {
            const std::uint64_t value = key.read(record.data, context_.order);
            if (known_keys_.find(value, ++owner) != nullptr) continue;
            known_keys_.add(true, value, owner);
            has_new = true;
        }
        return has_new;
    }

    void add_pid(std::int32_t pid) {
        if (known_pids_.find(static_cast<std::uint32_t>(pid)) != nullptr) return;
        known_pids_.add(true, static_cast<std::uint32_t>(pid));
        needs_->pids.insert(pid);
    }

    void learn(std::uint16_t id, Type& type) {
        const EventType* format = catalog_->find(id);
        if (format == nullptr) return;
        needs_->types.insert(id);
        const auto add_program = [&](Program program) {
            if (!program.keep_only_look_ups()) return;
            type.keyed_from = std::max(type.keyed_from, program.needed_size());
            type.keyed_below = std::min(type.keyed_below, program.add_look_up_keys(type.keys));
            type.programs.push_back(std::move(program));
        };
        add_program(compile_event(kernel_, *format, Style::Kernel));
        if (plugin_stand_in(trace_cmd_, *format, {}))
            add_program(compile_event(trace_cmd_, *format, Style::TraceCmd, {.parent = true}));
        add_program(compile_event(trace_cmd_, *format, Style::Format));
        add_program(compile_event(trace_cmd_, *format, Style::Fields));
        type.owner = std::exchange(owners_, owners_ + static_cast<std::uint32_t>(type.keys.size()));
        const CatalogParts& parts = parts_of(*catalog_);
        if (format != parts.blk_type && !unknowns_of(bare_, *format, Style::Kernel).empty() && !parts.btf->empty()) {
            type.with_btf.emplace(compile_event(kernel_, *format, Style::Kernel));
            type.without_btf.emplace(compile_event(bare_, *format, Style::Kernel));
        }
        for (const Field& field : format->own_fields()) {
            if (field.is_number() && field.name.ends_with("pid")) type.pids.push_back(&field);
            const bool is_function = field.name.ends_with("func") || field.name.ends_with("retaddr");
            if (field.is_number() && is_function && format->system() == "ftrace") type.functions.push_back(&field);
        }
        if (const Field* arguments = format->system() == "ftrace" ? format->find_field("args") : nullptr) {
            // Even where none were recorded, a function graph shows `(...)` for a function that takes any.
            type.size_with_arguments = type.functions.empty() ? arguments->offset + catalog_->abi().long_size : 0;
        }
    }

    std::string_view print(const Program& program, TextBuffer& out) {
        out.truncate(0);
        program.write(context_, out);
        return out.view();
    }

    const Catalog* catalog_;
    TableNeeds* needs_;
    Environment kernel_;
    Environment trace_cmd_;
    Environment bare_;
    std::vector<std::unique_ptr<Type>> types_;
    Cache<bool> known_pids_;
    Cache<bool, 18> known_keys_;
    std::uint32_t owners_ = 0;
    Context context_;
    TextBuffer text_;
    TextBuffer other_text_;
};

}  // namespace

TableNeeds find_needs(const Plan& plan, const RunOptions& run) {
    const Catalog bare = without_btf(plan.captures[0]->catalog);
    TableNeeds all;
    std::mutex mutex;
    std::atomic<std::size_t> next_lane = 0;
    std::atomic<bool> stopped = false;
    const auto work = [&] {
        TableNeeds own;
        Loader loader{plan};
        std::optional<NeedFinder> finder;
        const auto visit = [&](const LoadedBlock& load, std::span<Record> records) {
            for (const Record& record : records) {
                if (!record.has(Record::Loss)) finder->add(record);
            }
            const std::scoped_lock lock{mutex};
            run.on_progress(load.stored_size);
            return !stopped;
        };
        const Instance* instance = nullptr;
        for (std::size_t index = next_lane++; index < plan.lanes.size() && !stopped; index = next_lane++) {
            const Lane& lane = plan.lanes[index];
            if (std::exchange(instance, lane.instance) != lane.instance) finder.emplace(lane, bare, own);
            make_page_feed(plan, index)->for_each(loader, visit);
        }
        const std::scoped_lock lock{mutex};
        all.types.merge(own.types);
        all.addresses.merge(own.addresses);
        all.pids.merge(own.pids);
        all.btf |= own.btf;
        all.record_bytes += own.record_bytes;
        all.modules |= own.modules;
    };
    run_on_threads(static_cast<unsigned>(std::clamp<std::size_t>(plan.lanes.size(), 1, run.threads)), work,
                   [&] { stopped = true; });
    return all;
}

}  // namespace traceevt
