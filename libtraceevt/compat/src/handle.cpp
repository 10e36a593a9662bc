// The handle's life, and what it knows of the traced machine.
#include "handle.hpp"

#include <traceevt/header_page.hpp>

#include "page_reader.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

constexpr int kPageTimestampSize = 8;

/// The header page speaks of the kernel, where callers often state the `long` of the recorder.
bool update_abi(tep_handle& tep, ByteOrder order) {
    Abi abi{order, tep.kernel.abi().long_size};
    if (tep.long_size == 4 || tep.long_size == 8) abi.long_size = static_cast<std::uint8_t>(tep.long_size);
    if (tep.header_page) abi.long_size = tep.header_page->long_size;
    return or_else(false, [&] {
        if (!tep.kernel.set_abi(abi) || tep.events.empty()) return true;
        const Catalog& catalog = tep.kernel.catalog();
        for (std::size_t i = 0; i < tep.events.size(); ++i) tep.events[i].bind(*catalog.event_types()[i]);
        tep.flags_printer.emplace(catalog, Style::TraceCmd);
        return true;
    });
}

const kbuf::Layout* stated_layout(const tep_handle* tep) {
    return tep != nullptr && tep->header_page ? &*tep->header_page : nullptr;
}

}  // namespace

tep_handle* tep_alloc() {
    return or_else<tep_handle*>(nullptr, [] { return new tep_handle; });
}

void tep_free(tep_handle* tep) {
    tep_unref(tep);
}

void tep_ref(tep_handle* tep) {
    ++tep->references;
}

void tep_unref(tep_handle* tep) {
    if (tep != nullptr && --tep->references == 0) delete tep;
}

int tep_get_ref(tep_handle* tep) {
    return tep == nullptr ? 0 : tep->references.load();
}

void tep_set_flag(tep_handle* tep, int flag) {
    if (tep != nullptr) tep->flags |= flag;
}

void tep_clear_flag(tep_handle* tep, tep_flag flag) {
    if (tep != nullptr) tep->flags &= ~flag;
}

bool tep_test_flag(tep_handle* tep, tep_flag flag) {
    return tep != nullptr && (tep->flags & flag) != 0;
}

int tep_get_cpus(tep_handle* tep) {
    return tep == nullptr ? 0 : tep->cpus;
}

void tep_set_cpus(tep_handle* tep, int cpus) {
    if (tep != nullptr) tep->cpus = cpus;
}

int tep_get_long_size(tep_handle* tep) {
    if (tep == nullptr) return 0;
    return tep->long_size != 0 ? tep->long_size : tep_get_header_page_size(tep);
}

void tep_set_long_size(tep_handle* tep, int long_size) {
    if (tep == nullptr) return;
    tep->long_size = long_size;
    update_abi(*tep, tep->kernel.abi().order);
}

int tep_get_page_size(tep_handle* tep) {
    return tep == nullptr ? 0 : tep->page_size;
}

void tep_set_page_size(tep_handle* tep, int page_size) {
    if (tep != nullptr) tep->page_size = page_size;
}

bool tep_is_file_bigendian(tep_handle* tep) {
    return tep != nullptr && tep->kernel.abi().order == ByteOrder::Big;
}

void tep_set_file_bigendian(tep_handle* tep, tep_endian endian) {
    if (tep != nullptr) update_abi(*tep, endian == TEP_BIG_ENDIAN ? ByteOrder::Big : ByteOrder::Little);
}

bool tep_is_local_bigendian(tep_handle* tep) {
    return tep != nullptr && tep->local_big_endian;
}

void tep_set_local_bigendian(tep_handle* tep, tep_endian endian) {
    if (tep != nullptr) tep->local_big_endian = endian == TEP_BIG_ENDIAN;
}

int tep_parse_header_page(tep_handle* tep, char* buf, unsigned long size, int long_size) {
    return or_else(-1, [&] {
        const ByteOrder order = tep->kernel.abi().order;
        const std::optional<kbuf::Layout> layout =
            size == 0 ? kbuf::Layout{.long_size = static_cast<std::uint8_t>(long_size == 4 ? 4 : 8), .old_format = true}
                      : parse_header_page(text_at(buf, size), order);
        if (!layout) return -1;
        tep->header_page = layout;
        return update_abi(*tep, order) && size != 0 ? 0 : -1;
    });
}

int tep_get_header_page_size(tep_handle* tep) {
    const kbuf::Layout* layout = stated_layout(tep);
    return layout == nullptr ? 0 : layout->long_size;
}

int tep_get_header_timestamp_size(tep_handle* tep) {
    return stated_layout(tep) == nullptr ? 0 : kPageTimestampSize;
}

int tep_get_sub_buffer_commit_offset(tep_handle* tep) {
    return tep_get_header_timestamp_size(tep);
}

int tep_get_sub_buffer_size(tep_handle* tep) {
    const kbuf::Layout* layout = stated_layout(tep);
    return layout == nullptr ? 0 : static_cast<int>(layout->size);
}

int tep_get_sub_buffer_data_size(tep_handle* tep) {
    const int size = tep_get_sub_buffer_size(tep);
    return size == 0 ? 0 : size - static_cast<int>(tep->header_page->header_size());
}

bool tep_is_old_format(tep_handle* tep) {
    const kbuf::Layout* layout = stated_layout(tep);
    return layout != nullptr && layout->old_format;
}

kbuffer* tep_kbuffer(tep_handle* tep) {
    kbuf::Layout layout = tep->header_page.value_or(kbuf::Layout{.long_size = tep->kernel.abi().long_size});
    layout.order = tep->kernel.abi().order;
    // An instance may have larger sub-buffers than the header page that was parsed states.
    layout.size = 0;
    return new (std::nothrow) kbuffer{layout};
}
