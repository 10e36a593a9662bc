#include "arrow_export.hpp"

#include <sys/mman.h>

#include <array>
#include <cstdlib>
#include <deque>
#include <traceevt/error.hpp>

namespace traceevt::python {
namespace {

using Shape = ArrayType::Shape;

/// What stands behind one struct. A consumer may move a child out, so each has an owner of its own.
template <class Struct>
struct Owner {
    Owner() = default;
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    ~Owner() {
        for (Struct& child : children) {
            if (child.release != nullptr) child.release(&child);
        }
        if (dictionary.release != nullptr) dictionary.release(&dictionary);
    }

    void adopt(const Struct& child) { pointers.push_back(&children.emplace_back(child)); }

    static Struct hand_over(std::unique_ptr<Owner> owner, Struct made) {
        made.n_children = std::ssize(owner->pointers);
        made.children = owner->pointers.data();
        made.dictionary = owner->dictionary.release != nullptr ? &owner->dictionary : nullptr;
        made.private_data = owner.release();
        made.release = [](Struct* self) {
            delete static_cast<Owner*>(self->private_data);
            self->release = nullptr;
        };
        return made;
    }

    std::deque<Struct> children;
    std::vector<Struct*> pointers;
    Struct dictionary{};
    std::string name;
    std::array<const void*, 3> buffers{};
    std::shared_ptr<char> memory;
};

using SchemaOwner = Owner<ArrowSchema>;
using ArrayOwner = Owner<ArrowArray>;

const char* arrow_format(ArrayType type) {
    static constexpr std::array kIntegers{"C", "c", "S", "s", "I", "i", "L", "l"};
    if (type.is_list) return "+l";
    if (type.shape != Shape::Number) return type.shape == Shape::Text ? "u" : "z";
    return kIntegers.at(2 * static_cast<std::size_t>(std::countr_zero(type.width)) + (type.is_signed ? 1 : 0));
}

ArrowSchema column_schema(const ArrayBuilder& column) {
    auto owner = std::make_unique<SchemaOwner>();
    owner->name = column.name();
    if (column.type().is_list) owner->adopt(column_schema(column.items()));
    if (column.dictionary() != nullptr) owner->dictionary = column_schema(*column.dictionary());
    const ArrowSchema schema{
        .format = arrow_format(column.type()), .name = owner->name.c_str(), .flags = kArrowNullable};
    return SchemaOwner::hand_over(std::move(owner), schema);
}

/// One allocation for all buffers of a batch. First touches of small pages would cost more than the decoding does.
class BatchMemory {
public:
    static constexpr std::size_t kAlignment = 64;

    explicit BatchMemory(std::size_t size) {
        constexpr std::size_t kHugePage = 2 << 20;
        const std::size_t alignment = size >= kHugePage ? kHugePage : kAlignment;
        void* start = nullptr;
        if (posix_memalign(&start, alignment, size) != 0) throw std::bad_alloc();
        block_.reset(static_cast<char*>(start), std::free);
#ifdef MADV_HUGEPAGE
        if (size >= kHugePage) madvise(start, size - size % kHugePage, MADV_HUGEPAGE);
#endif
    }

    const void* copy(std::string_view bytes) {
        char* at = block_.get() + used_;
        std::memcpy(at, bytes.data(), bytes.size());
        used_ += round_up(bytes.size(), kAlignment);
        return at;
    }
    [[nodiscard]] std::unique_ptr<ArrayOwner> new_owner() const {
        auto owner = std::make_unique<ArrayOwner>();
        owner->memory = block_;
        return owner;
    }

private:
    std::shared_ptr<char> block_;
    std::size_t used_ = 0;
};

std::size_t validity_size(const ArrayBuilder& column) {
    return column.null_rows().empty() ? 0 : (column.rows() + 7) / 8;
}

std::size_t memory_needed(const ArrayBuilder& column) {
    return validity_size(column) + column.offsets().size() + 3 * BatchMemory::kAlignment +
           (column.dictionary() != nullptr ? memory_needed(*column.dictionary()) : 0) +
           (column.type().is_list ? memory_needed(column.items()) : column.values().size());
}

ArrowArray column_array(const ArrayBuilder& column, BatchMemory& memory) {
    if (column.values().size() > INT32_MAX) throw Error("a column of one batch holds over 2 GiB; lower batch_size");
    std::unique_ptr<ArrayOwner> owner = memory.new_owner();
    if (std::string valid(validity_size(column), '\xff'); !valid.empty()) {
        for (const std::size_t row : column.null_rows())
            valid[row / 8] = static_cast<char>(valid[row / 8] & ~(1 << row % 8));
        owner->buffers[0] = memory.copy(valid);
    }
    std::size_t buffers = 1;
    if (column.has_offsets()) owner->buffers.at(buffers++) = memory.copy(column.offsets());
    if (column.type().is_list) {
        owner->adopt(column_array(column.items(), memory));
    } else {
        owner->buffers.at(buffers++) = memory.copy(column.values());
    }
    if (column.dictionary() != nullptr) owner->dictionary = column_array(*column.dictionary(), memory);
    const ArrowArray array{.length = static_cast<std::int64_t>(column.rows()),
                           .null_count = std::ssize(column.null_rows()),
                           .n_buffers = static_cast<std::int64_t>(buffers),
                           .buffers = owner->buffers.data()};
    return ArrayOwner::hand_over(std::move(owner), array);
}

}  // namespace

ArrowSchema export_schema(std::span<const ArrayBuilder* const> columns) {
    auto owner = std::make_unique<SchemaOwner>();
    for (const ArrayBuilder* column : columns) owner->adopt(column_schema(*column));
    return SchemaOwner::hand_over(std::move(owner), {.format = "+s", .name = ""});
}

ArrowArray export_batch(std::span<const ArrayBuilder* const> columns, std::size_t rows) {
    std::size_t size = 0;
    for (const ArrayBuilder* column : columns) size += memory_needed(*column);
    BatchMemory memory{size};
    auto owner = std::make_unique<ArrayOwner>();
    for (const ArrayBuilder* column : columns) owner->adopt(column_array(*column, memory));
    const ArrowArray batch{.length = static_cast<std::int64_t>(rows), .n_buffers = 1, .buffers = owner->buffers.data()};
    return ArrayOwner::hand_over(std::move(owner), batch);
}

}  // namespace traceevt::python
