#pragma once

#include "expr/slice.hpp"
#include "stream/plan.hpp"

namespace traceevt {

/// The function graph tracer's records, whose layouts vary with the kernel's version.
class GraphFields {
public:
    struct Kind {
        std::uint32_t type = UINT32_MAX;
        std::uint32_t minimum_size = 0;
        Slice function;
        Slice depth;
        /// An entry's return address, or an exit's return value.
        std::optional<Slice> extra;
        /// Where an entry's argument registers start.
        std::optional<std::uint32_t> arguments;
        /// Their text, for an entry that was read from text.
        const Field* printed_arguments = nullptr;
    };

    explicit GraphFields(const Catalog& catalog);

    /// Null unless the record is a whole one of that kind.
    [[nodiscard]] const Kind* entry(const Record& record) const {
        return matches(entry_, record) ? &entry_ : matches(entry_with_caller_, record) ? &entry_with_caller_ : nullptr;
    }
    [[nodiscard]] const Kind* exit(const Record& record) const { return matches(exit_, record) ? &exit_ : nullptr; }
    [[nodiscard]] const Kind& exit_kind() const { return exit_; }
    /// For a type that `is_graph`.
    [[nodiscard]] const Kind& kind_of(std::uint16_t type) const {
        const std::array kinds{&entry_, &exit_, &entry_with_caller_, &exit_};
        return *kinds[static_cast<std::size_t>(type == exit_.type) +
                      2 * static_cast<std::size_t>(type == entry_with_caller_.type)];
    }
    [[nodiscard]] bool is_graph(std::uint16_t type) const {
        return type == entry_.type || type == exit_.type || type == entry_with_caller_.type;
    }

    /// Those that the catalog has.
    [[nodiscard]] const std::vector<const EventType*>& types() const { return types_; }

    [[nodiscard]] std::uint64_t read(const Slice& slice, const std::byte* payload) const {
        return slice.read(payload, order_);
    }
    /// Kept within what the kernel can nest, so that a damaged one costs no memory.
    [[nodiscard]] std::size_t depth(const Kind& kind, const std::byte* payload) const {
        constexpr std::int64_t kDeepest = 1023;
        return static_cast<std::size_t>(
            std::clamp<std::int64_t>(static_cast<std::int32_t>(read(kind.depth, payload)), 0, kDeepest));
    }
    [[nodiscard]] std::uint64_t duration(const std::byte* exit) const {
        return read(return_time_, exit) - read(call_time_, exit);
    }

private:
    static bool matches(const Kind& kind, const Record& record) {
        return record.type == kind.type && record.size >= kind.minimum_size;
    }

    ByteOrder order_;
    std::vector<const EventType*> types_;
    Kind entry_;
    Kind entry_with_caller_;
    Kind exit_;
    Slice call_time_;
    Slice return_time_;
};

}  // namespace traceevt
