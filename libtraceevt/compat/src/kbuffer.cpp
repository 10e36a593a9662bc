#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <climits>
#include <new>
#include <traceevt/limits.hpp>

#include "boundary.hpp"
#include "page_reader.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

/// The C calls are not told a sub-buffer's size. Unless the layout has it, only the commit word bounds the walk.
kbuf::SubBuffer page_at(const void* start, const kbuf::Layout& layout) {
    return {{byte_pointer(start), limits::kSubBufferSize}, layout};
}

/// A 32-bit program may run on a 64-bit kernel.
std::uint8_t host_kernel_long_size() {
    utsname host{};
    if (sizeof(long) == 8 || uname(&host) != 0) return sizeof(long);
    return std::strstr(host.machine, "64") != nullptr || std::strstr(host.machine, "s390x") != nullptr ? 8 : 4;
}

void* current_event(const kbuffer& reader, unsigned long long* time) {
    if (!reader.at_event) return nullptr;
    if (time != nullptr) *time = reader.cursor.record().timestamp();
    return writable(reader.cursor.record().payload().data());
}

std::uint32_t end_offset(const kbuf::Record& record) {
    return record.offset() + record.length();
}

/// Reads the header again, and goes to the first event that ends after `offset`.
bool seek_event(kbuffer& reader, std::uint32_t offset) {
    reader.page = page_at(reader.start, reader.layout);
    const std::optional<std::uint64_t> count = reader.page.lost_count();
    reader.missed = count                       ? static_cast<int>(std::min<std::uint64_t>(*count, INT_MAX))
                    : reader.page.lost_events() ? -1
                                                : 0;
    kbuf::Cursor cursor = reader.page.cursor();
    bool found = cursor.next();
    reader.first_offset = cursor.offset();
    while (found && end_offset(cursor.record()) <= offset) found = cursor.next();
    reader.cursor = cursor;
    reader.at_event = found;
    return reader.page.header_fault() != kbuf::Fault::UsedTooLarge;
}

void store_number(std::byte* at, std::uint64_t value, std::size_t size, ByteOrder order) {
    for (std::size_t i = 0; i < size; ++i, value >>= 8) {
        at[order == ByteOrder::Little ? i : size - 1 - i] = static_cast<std::byte>(value);
    }
}

void store_long(std::byte* at, std::uint64_t value, const kbuf::Layout& layout) {
    store_number(at, value, layout.long_size, layout.order);
}

/// Completes a sub-buffer that holds `used` bytes of records.
void write_page_header(std::span<std::byte> page, const kbuf::Layout& layout, std::uint64_t base, std::size_t used,
                       int missed) {
    constexpr std::uint64_t kLost = 1U << 31;
    constexpr std::uint64_t kCounted = 1U << 30;
    const std::size_t end = layout.header_size() + used;
    const bool counted = missed > 0 && end + layout.long_size <= page.size();
    std::ranges::fill(page.first(layout.header_size()), std::byte{});
    store_number(page.data(), base, sizeof base, layout.order);
    store_long(&page[8], used | (missed != 0 ? kLost : 0) | (counted ? kCounted : 0), layout);
    if (counted) store_long(&page[end], static_cast<std::uint64_t>(missed), layout);
}

}  // namespace

kbuffer* kbuffer_alloc(kbuffer_long_size size, kbuffer_endian endian) {
    if (size > KBUFFER_LSIZE_SAME_AS_HOST || endian > KBUFFER_ENDIAN_SAME_AS_HOST) return nullptr;
    kbuf::Layout layout{.order = endian == KBUFFER_ENDIAN_BIG ? ByteOrder::Big : ByteOrder::Little};
    if (endian == KBUFFER_ENDIAN_SAME_AS_HOST) layout.order = kHostOrder;
    if (size == KBUFFER_LSIZE_4) layout.long_size = 4;
    if (size == KBUFFER_LSIZE_SAME_AS_HOST) layout.long_size = host_kernel_long_size();
    return new (std::nothrow) kbuffer{layout};
}

kbuffer* kbuffer_dup(kbuffer* kbuf) {
    return kbuf == nullptr ? nullptr : new (std::nothrow) kbuffer{*kbuf};
}

void kbuffer_free(kbuffer* kbuf) {
    delete kbuf;
}

void kbuffer_set_old_format(kbuffer* kbuf) {
    kbuf->layout.old_format = true;
}

int kbuffer_load_subbuffer(kbuffer* kbuf, void* subbuffer) {
    if (kbuf == nullptr || subbuffer == nullptr) return -1;
    kbuf->start = static_cast<std::byte*>(subbuffer);
    return seek_event(*kbuf, 0) ? 0 : -1;
}

int kbuffer_refresh(kbuffer* kbuf) {
    if (kbuf == nullptr || kbuf->start == nullptr) return -1;
    if (page_at(kbuf->start, kbuf->layout).used() == kbuf->page.used()) return 0;
    return seek_event(*kbuf, kbuf->cursor.offset()) ? 0 : -1;
}

void* kbuffer_subbuffer(kbuffer* kbuf) {
    return kbuf->start;
}

int kbuffer_subbuffer_size(kbuffer* kbuf) {
    return static_cast<int>(kbuf->page.used());
}

int kbuffer_start_of_data(kbuffer* kbuf) {
    return static_cast<int>(kbuf->layout.header_size());
}

void* kbuffer_read_event(kbuffer* kbuf, unsigned long long* ts) {
    return kbuf == nullptr ? nullptr : current_event(*kbuf, ts);
}

void* kbuffer_next_event(kbuffer* kbuf, unsigned long long* ts) {
    if (kbuf == nullptr || !kbuf->at_event) return nullptr;
    kbuf->at_event = kbuf->cursor.next();
    return current_event(*kbuf, ts);
}

void* kbuffer_read_at_offset(kbuffer* kbuf, int offset, unsigned long long* ts) {
    if (kbuf == nullptr || kbuf->start == nullptr) return nullptr;
    seek_event(*kbuf, static_cast<std::uint32_t>(std::max(offset, 0)));
    return current_event(*kbuf, ts);
}

int kbuffer_read_buffer(kbuffer* kbuf, void* buffer, int len) {
    if (!kbuf->at_event) return 0;
    const std::span page{static_cast<std::byte*>(buffer), static_cast<std::size_t>(std::max(len, 0))};
    const std::size_t header = kbuf->layout.header_size();
    const kbuf::Record first = kbuf->cursor.record();
    const int missed = kbuffer_missed_events(kbuf);
    std::size_t used = 0;
    while (kbuf->at_event && header + end_offset(kbuf->cursor.record()) - first.offset() <= page.size()) {
        used = end_offset(kbuf->cursor.record()) - first.offset();
        kbuf->at_event = kbuf->cursor.next();
    }
    if (used == 0) return -1;
    std::memcpy(&page[header], kbuf->start + first.offset(), used);
    write_page_header(page, kbuf->layout, first.timestamp() - first.delta(), used, missed);
    return static_cast<int>(first.offset() + used - header);
}

unsigned long long kbuffer_timestamp(kbuffer* kbuf) {
    return kbuf->cursor.record().timestamp();
}

int kbuffer_curr_offset(kbuffer* kbuf) {
    return static_cast<int>(kbuf->cursor.offset());
}

int kbuffer_curr_index(kbuffer* kbuf) {
    return kbuf->start == nullptr ? 0 : kbuffer_curr_offset(kbuf) - kbuffer_start_of_data(kbuf);
}

int kbuffer_curr_size(kbuffer* kbuf) {
    return static_cast<int>(kbuf->cursor.record().length());
}

int kbuffer_event_size(kbuffer* kbuf) {
    return kbuf->at_event ? static_cast<int>(kbuf->cursor.record().payload().size()) : 0;
}

int kbuffer_missed_events(kbuffer* kbuf) {
    return kbuf->cursor.offset() == kbuf->first_offset ? kbuf->missed : 0;
}

unsigned long long kbuffer_subbuf_timestamp(kbuffer* kbuf, void* subbuf) {
    return kbuf::load<std::uint64_t>(byte_pointer(subbuf), kbuf->layout.order);
}

unsigned int kbuffer_ptr_delta(kbuffer* kbuf, void* ptr) {
    const auto word = kbuf::load<std::uint32_t>(byte_pointer(ptr), kbuf->layout.order);
    return kbuf->layout.order == ByteOrder::Little ? word >> (32 - TS_SHIFT) : word & ((1U << TS_SHIFT) - 1);
}

kbuffer_raw_info* kbuffer_raw_get(kbuffer* kbuf, void* subbuf, kbuffer_raw_info* info) {
    if (kbuf == nullptr || subbuf == nullptr || info == nullptr) return nullptr;
    const std::byte* start = byte_pointer(subbuf);
    kbuf::Cursor& cursor = kbuf->raw_cursor;
    if (info->next != kbuf->raw_next || info->next != start + end_offset(cursor.record())) {
        cursor = page_at(subbuf, kbuf->layout).cursor();
        while (start + end_offset(cursor.record()) != info->next && cursor.next_raw()) {
        }
    }
    kbuf->raw_next = nullptr;
    if (!cursor.next_raw()) return nullptr;
    const kbuf::Record& record = cursor.record();
    const std::size_t length = record.kind() == kbuf::Kind::Padding ? record.length() - 4 : record.payload().size();
    *info = {record.type(), static_cast<int>(length), record.delta(), writable(start + end_offset(record))};
    kbuf->raw_next = info->next;
    return info;
}

void* kbuffer_translate_data(int swap, void* data, unsigned int* size) {
    const bool big = (kHostOrder == ByteOrder::Big) == (swap == 0);
    const kbuf::Layout layout{.order = big ? ByteOrder::Big : ByteOrder::Little};
    // A cursor needs a sub-buffer, so the record's two header words get one of their own.
    constexpr std::size_t kHeader = kbuf::Layout{}.header_size();
    std::array<std::byte, kHeader + 8> page{};
    store_long(&page[8], limits::kSubBufferSize - kHeader, layout);
    std::memcpy(&page[kHeader], data, 8);
    kbuf::Cursor cursor = page_at(page.data(), layout).cursor();
    if (!cursor.next_raw() || cursor.record().kind() != kbuf::Kind::Data) return nullptr;
    *size = static_cast<unsigned>(cursor.record().payload().size());
    return static_cast<std::byte*>(data) + (cursor.record().length() - *size);
}
