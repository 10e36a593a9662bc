#include "input.hpp"
#include "symbol_source.hpp"

namespace traceevt::compat {
namespace {

unsigned long long field_or_zero(tep_event* event, const char* name, tep_record* record) {
    unsigned long long value = 0;
    return tep_get_field_val(nullptr, event, name, record, &value, 0) == 0 ? value : 0;
}

/// A call's entry or exit, indented as in a function graph. Each record stands alone, so no leaf is folded.
int write_graph_record(trace_seq* s, tep_record* record, tep_event* event, void* /*context*/) {
    constexpr unsigned long long kDeepest = 1023;
    const bool is_exit = std::string_view{event->name} == "funcgraph_exit";
    if (is_exit) {
        const unsigned long long length =
            field_or_zero(event, "rettime", record) - field_or_zero(event, "calltime", record);
        trace_seq_printf(s, "%7llu.%03llu us |  ", length / 1000, length % 1000);
    } else {
        trace_seq_printf(s, "%15s|  ", "");
    }
    const unsigned long long depth = field_or_zero(event, "depth", record);
    trace_seq_printf(s, "%*s", depth <= kDeepest ? 2 * static_cast<int>(depth) : 0, "");
    const unsigned long long address = field_or_zero(event, "func", record);
    if (is_exit) {
        trace_seq_putc(s, '}');
    } else if (const char* name = tep_find_function(event->tep, address)) {
        trace_seq_printf(s, "%s() {", name);
    } else {
        trace_seq_printf(s, "0x%llx() {", address);
    }
    return 0;
}

}  // namespace

LoadedKernel::LoadedKernel(const Trace& trace, const RecorderFacts& facts, const std::string& last_boot_info,
                           int open_flags) {
    tep_handle* tep = tep_.get();
    if (tep == nullptr) throw std::bad_alloc{};
    const Catalog& catalog = trace.catalog();
    tep_set_file_bigendian(tep, catalog.abi().order == ByteOrder::Big ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    tep_set_long_size(tep, catalog.abi().long_size);
    tep_set_page_size(tep, static_cast<int>(facts.subbuffer_size));
    tep_set_cpus(tep, static_cast<int>(trace.cpu_count()));
    if (std::string text = facts.header_page; !text.empty())
        tep_parse_header_page(tep, text.data(), text.size(), catalog.abi().long_size);
    for (const std::string_view btf : catalog.btf_files()) tep_load_btf(tep, const_cast<char*>(btf.data()), btf.size());
    std::function<std::string()> symbols = [trace] { return std::string{trace.catalog().symbols_text()}; };
    traceevt_compat_set_symbol_source(tep, symbols);
    tep_parse_printk_formats(tep, std::string{catalog.strings_text()}.c_str());
    tep_parse_saved_cmdlines(tep, std::string{catalog.task_names_text()}.c_str());
    if (!last_boot_info.empty()) {
        std::string modules = facts.modules;
        tep_load_modules(tep, modules.data(), modules.size());
        tep_parse_last_boot_info(tep, last_boot_info.c_str());
    }
    for (const char* name : {"funcgraph_entry", "fgraph_retaddr_entry", "funcgraph_exit"})
        tep_register_event_handler(tep, -1, "ftrace", name, write_graph_record, nullptr);
    for (const EventType* type : catalog.event_types())
        tep_parse_event(tep, type->text().data(), type->text().size(), type->system().c_str());
    if ((open_flags & TRACECMD_FL_LOAD_NO_PLUGINS) != 0) tep_set_flag(tep, TEP_DISABLE_PLUGINS);
    if ((open_flags & TRACECMD_FL_LOAD_NO_SYSTEM_PLUGINS) != 0) tep_set_flag(tep, TEP_DISABLE_SYS_PLUGINS);
    plugins_ = tep_load_plugins(tep);
}

}  // namespace traceevt::compat
