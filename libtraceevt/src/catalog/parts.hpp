// The inside of a Catalog.
#pragma once

#include <compare>
#include <deque>
#include <traceevt/catalog.hpp>

#include "base/lazy.hpp"
#include "names/btf.hpp"
#include "names/code_files.hpp"
#include "names/printk_strings.hpp"
#include "names/symbol_table.hpp"
#include "names/task_names.hpp"

namespace traceevt {

/// A kernel's version. Some of its text, and the packing of trace_printk arguments, depend on it.
struct Release {
    unsigned major = 0;
    unsigned minor = 0;

    auto operator<=>(const Release&) const = default;
};

struct CatalogParts {
    Abi abi;
    /// `sysname nodename release machine`. Empty if it was not recorded.
    std::string uname;

    /// Where no format can tell the release: one that prints as the text does.
    std::optional<Release> hinted_release;

    /// Catalogs with the same formats may have one.
    std::shared_ptr<std::deque<EventType>> types = std::make_shared<std::deque<EventType>>();
    std::vector<const EventType*> listed;
    std::vector<const EventType*> by_id;
    /// The blk tracer's records, which have no format file. Null until `add_blk_type`.
    const EventType* blk_type = nullptr;

    Lazy<SymbolTable> symbols;
    /// What processes had mapped. Null unless the recording tells.
    std::shared_ptr<CodeFiles> code;
    Lazy<TaskNames> tasks;
    Lazy<PrintkStrings> strings;
    Lazy<BtfFiles> btf;
    /// The symbols, strings and BTF as a trace.dat stores them, by their ids there. These are cheap to compare.
    std::map<std::uint16_t, std::function<std::string()>> stored_tables;
    /// False once one of those has come from elsewhere.
    bool has_only_stored_tables = true;
    /// Kernels without cheap unaligned access do so. Only the records themselves tell.
    Lazy<bool> pads_records_to_8;
};

inline const CatalogParts& parts_of(const Catalog& catalog) noexcept {
    return *catalog.parts_;
}

inline CatalogParts& parts_of(Catalog& catalog) noexcept {
    return *catalog.parts_;
}

/// The release that `uname` states.
std::optional<Release> stated_release(const Catalog& catalog);
/// The stated release or, failing that, the one that the event formats point to.
Release likely_release(const Catalog& catalog);
/// Describes the blk tracer's records. Call it once all formats are in.
void add_blk_type(Catalog& catalog);
/// The formats that came from the kernel: all but that of the blk tracer.
std::vector<const EventType*> recorded_types(const Catalog& catalog);

}  // namespace traceevt
