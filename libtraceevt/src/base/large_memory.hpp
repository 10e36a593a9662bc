// Tables of many megabytes. Faulting them in page by page would take longer than filling them.
#pragma once

#include <sys/mman.h>

#include <memory>
#include <string_view>

namespace traceevt {

inline constexpr std::size_t kHugePage = 2U << 20;

inline void prefer_huge_pages(void* start, std::size_t size) {
    if (std::align(kHugePage, kHugePage, start, size) != nullptr)
        madvise(start, size / kHugePage * kHugePage, MADV_HUGEPAGE);
}

/// Makes room for `count` items and a few more, in huge pages where the system has them.
template <class Container>
void reserve_large(Container& items, std::size_t count) {
    constexpr std::size_t kSpare = 64;
    if (count <= items.capacity()) return;
    items.reserve(count + kSpare);
    prefer_huge_pages(items.data(), count * sizeof(items[0]));
}

/// Has the system provide the pages of memory that another thread is about to fill. It changes no byte.
inline void fault_in([[maybe_unused]] std::string_view memory) {
#ifdef MADV_POPULATE_WRITE
    // Each call keeps other threads from changing their maps, so none may take long.
    void* start = const_cast<char*>(memory.data());
    for (std::size_t left = memory.size(); std::align(kHugePage, kHugePage, start, left) != nullptr;
         left -= kHugePage) {
        madvise(start, kHugePage, MADV_POPULATE_WRITE);
        start = static_cast<char*>(start) + kHugePage;
    }
#endif
}

}  // namespace traceevt
