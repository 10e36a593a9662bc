// Tables of many megabytes. Faulting them in page by page would take longer than filling them.
#pragma once

#include <sys/mman.h>

#include <memory>

namespace traceevt {

/// Makes room for `count` items and a few more, in huge pages where the system has them.
template <class Container>
void reserve_large(Container& items, std::size_t count) {
    constexpr std::size_t kHugePage = 2U << 20;
    constexpr std::size_t kSpare = 64;
    if (count <= items.capacity()) return;
    items.reserve(count + kSpare);
    void* start = items.data();
    std::size_t size = count * sizeof(items[0]);
    if (std::align(kHugePage, kHugePage, start, size) != nullptr)
        madvise(start, size / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace traceevt
