#include "columns/array_builder.hpp"

#include <utility>

#include "base/escape.hpp"

namespace traceevt {

ArrayBuilder::ArrayBuilder(std::string name, ColumnType type) : type_(type), name_(std::move(name)) {
    if (std::exchange(type.is_list, false)) items_ = std::make_unique<ArrayBuilder>("item", type);
    clear();
}

std::size_t ArrayBuilder::rows() const {
    return has_offsets() ? offsets_.size() / sizeof(std::uint32_t) - 1 : values_.size() / type_.width;
}

void ArrayBuilder::null() {
    null_rows_.push_back(rows());
    if (type_.is_list) return end_list();
    if (has_offsets()) return text("");
    number(0);
}

void ArrayBuilder::make_text_valid() {
    if (items_) return items_->make_text_valid();
    if (type_.kind != ColumnType::Kind::Text) return;
    unsigned char bits = 0;
    for (const char c : values()) bits |= static_cast<unsigned char>(c);
    if (bits < 0x80) return;

    const std::string raw{values()};
    std::vector<std::uint32_t> starts(offsets_.size() / sizeof(std::uint32_t));
    std::memcpy(starts.data(), offsets().data(), offsets_.size());
    values_.clear();
    offsets_.truncate(sizeof(std::uint32_t));
    for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
        append_valid_utf8(values_, std::string_view{raw}.substr(starts[row], starts[row + 1] - starts[row]));
        end_row(values_.size());
    }
}

void ArrayBuilder::clear() {
    values_.clear();
    offsets_.clear();
    null_rows_.clear();
    if (items_) items_->clear();
    if (has_offsets()) end_row(0);
}

}  // namespace traceevt
