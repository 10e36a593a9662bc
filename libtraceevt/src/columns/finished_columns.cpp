#include "columns/finished_columns.hpp"

#include <cstdlib>

#include "base/large_memory.hpp"

namespace traceevt {
namespace {

/// One allocation for all buffers of a batch. First touches of small pages would cost more than the decoding does.
class BatchMemory {
public:
    static constexpr std::size_t kAlignment = 64;

    explicit BatchMemory(std::size_t size) {
        const std::size_t alignment = size >= kHugePage ? kHugePage : kAlignment;
        void* start = nullptr;
        if (posix_memalign(&start, alignment, size) != 0) throw std::bad_alloc();
        block_.reset(static_cast<std::byte*>(start), std::free);
        prefer_huge_pages(start, size);
    }

    std::span<std::byte> take(std::size_t size) {
        const std::span<std::byte> taken{block_.get() + used_, size};
        used_ += (size + kAlignment - 1) / kAlignment * kAlignment;
        return taken;
    }
    Bytes copy(std::string_view bytes) {
        const std::span<std::byte> taken = take(bytes.size());
        std::memcpy(taken.data(), bytes.data(), bytes.size());
        return taken;
    }
    [[nodiscard]] const std::shared_ptr<std::byte>& block() const { return block_; }

private:
    std::shared_ptr<std::byte> block_;
    std::size_t used_ = 0;
};

std::size_t validity_size(const ArrayBuilder& builder) {
    return builder.null_rows().empty() ? 0 : (builder.rows() + 7) / 8;
}

std::size_t memory_needed(const ArrayBuilder& builder) {
    return validity_size(builder) + builder.offsets().size() + 3 * BatchMemory::kAlignment +
           (builder.type().is_list ? memory_needed(builder.items()) : builder.values().size());
}

TableColumn finished_column(const ArrayBuilder& builder, BatchMemory& memory) {
    if (builder.values().size() > INT32_MAX) throw Error("a column of one batch holds over 2 GiB; lower batch_size");
    const std::span<std::byte> validity = memory.take(validity_size(builder));
    std::ranges::fill(validity, std::byte{0xff});
    for (const std::size_t row : builder.null_rows()) validity[row / 8] &= ~(std::byte{1} << row % 8);
    const Bytes offsets = memory.copy(builder.offsets());
    TableColumn column{
        .name = builder.name(),
        .type = builder.type(),
        .rows = builder.rows(),
        .null_count = builder.null_rows().size(),
        .validity = validity,
        .offsets = {reinterpret_cast<const std::uint32_t*>(offsets.data()), offsets.size() / sizeof(std::uint32_t)},
        .values = memory.copy(builder.values()),
        .dictionary = builder.dictionary,
        .memory = memory.block()};
    if (builder.type().is_list) column.items = std::make_shared<TableColumn>(finished_column(builder.items(), memory));
    return column;
}

}  // namespace

std::vector<TableColumn> finish_columns(std::span<ArrayBuilder* const> builders) {
    std::size_t size = 0;
    for (ArrayBuilder* builder : builders) {
        builder->make_text_valid();
        size += memory_needed(*builder);
    }
    BatchMemory memory{size};
    std::vector<TableColumn> columns;
    for (ArrayBuilder* builder : builders) {
        columns.push_back(finished_column(*builder, memory));
        builder->clear();
    }
    return columns;
}

}  // namespace traceevt
