// BTF built by hand.
#pragma once

#include "names/btf.hpp"
#include "support/sample_event.hpp"

namespace traceevt::testing {

class BtfBuilder {
public:
    explicit BtfBuilder(ByteOrder order) : order_(order) {}

    /// A module's file, which goes on from this one.
    [[nodiscard]] BtfBuilder module() const {
        BtfBuilder next{order_};
        next.strings_.clear();
        next.first_string_ = strings_.size();
        next.last_id_ = last_id_;
        return next;
    }

    std::uint32_t name(std::string_view text) {
        const auto offset = static_cast<std::uint32_t>(first_string_ + strings_.size());
        strings_.append(text).push_back('\0');
        return offset;
    }

    /// Returns its id. `flag` marks a signed enum, or a struct with bit-fields.
    std::uint32_t add(Btf::Kind kind, std::string_view type_name, std::uint32_t size_or_type, std::uint32_t items = 0,
                      std::initializer_list<std::uint32_t> words = {}, bool flag = false) {
        const std::uint32_t info = (flag ? 1U << 31 : 0) | static_cast<std::uint32_t>(kind) << 24 | items;
        for (const std::uint32_t word : {name(type_name), info, size_or_type}) append_integer(types_, word, order_);
        for (const std::uint32_t word : words) append_integer(types_, word, order_);
        return ++last_id_;
    }

    [[nodiscard]] std::string bytes() const {
        std::string header;
        put(header, 0, 0xeb9f, 2, order_);
        put(header, 2, 1, 1, order_);
        for (const std::size_t word :
             {std::size_t{24}, std::size_t{0}, types_.size(), types_.size(), strings_.size()}) {
            put(header, static_cast<std::size_t>(round_up(header.size(), 4)), word, 4, order_);
        }
        return header + types_ + strings_;
    }

private:
    ByteOrder order_;
    std::string types_;
    std::string strings_{'\0'};
    std::size_t first_string_ = 0;
    std::uint32_t last_id_ = 0;
};

}  // namespace traceevt::testing
