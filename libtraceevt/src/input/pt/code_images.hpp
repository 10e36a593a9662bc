#pragma once

#include "base/cache.hpp"
#include "input/pt/libipt.hpp"

namespace traceevt::pt {

/// The processes' code as libipt needs it. For one thread at a time.
class CodeImages {
public:
    /// The instructions of a block, of which libipt tells only the first and the last.
    struct Shape {
        std::vector<std::uint32_t> offsets;
        /// The address after the last.
        std::uint64_t end = 0;
        pt_insn_class last = ptic_other;
    };

    explicit CodeImages(const HardwareTrace& trace);

    /// It is valid until the next call. `space` may be null.
    pt_image* image_of(const perf::AddressSpace* space);
    /// For a block of that image. Null if its code cannot be read again.
    const Shape* shape_of(const pt_block& block) {
        const Key key{block.ip, std::uint64_t{static_cast<std::uint32_t>(block.isid)} << 32 |
                                    std::uint64_t{block.ninsn} << 8 | static_cast<std::uint64_t>(block.mode)};
        Recent* recent = recent_.find(block.ip);
        if (recent == nullptr) recent = &recent_.add({}, block.ip);
        if (recent->shape == nullptr || recent->rest_of_key != key.second)
            *recent = {key.second, find_shape(key, block)};
        return recent->shape;
    }

private:
    /// A block's address, and then its section, length and mode.
    using Key = std::pair<std::uint64_t, std::uint64_t>;
    struct Recent {
        std::uint64_t rest_of_key = 0;
        const Shape* shape = nullptr;
    };

    void add(const ElfFile& file, std::uint64_t offset, std::uint64_t size, std::uint64_t address);
    const Shape* find_shape(Key key, const pt_block& block);

    const HardwareTrace* trace_;
    const Libipt* ipt_ = &libipt();
    Owned<pt_image_section_cache> sections_;
    std::map<const perf::AddressSpace*, Owned<pt_image>> images_;
    pt_image* image_ = nullptr;
    std::map<Key, Shape> shapes_;
    Cache<Recent, 18> recent_;
};

}  // namespace traceevt::pt
