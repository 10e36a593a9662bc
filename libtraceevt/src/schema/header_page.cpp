#include "schema/header_page.hpp"

#include <fmt/core.h>

#include <bit>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "schema/field_line.hpp"

namespace traceevt {

bool is_subbuffer_size(std::uint64_t size) {
    return size >= 256 && size <= limits::kSubBufferSize && std::has_single_bit(size);
}

std::optional<kbuf::Layout> parse_header_page(std::string_view text, kbuf::ByteOrder order) {
    std::optional<Field> commit;
    std::optional<Field> data;
    for (const std::string_view line : split(text, '\n')) {
        const std::optional<Field> field = parse_field_line(line, {});
        if (field && field->name == "commit") commit = field;
        if (field && field->name == "data") data = field;
    }
    if (!commit || !data || (commit->size != 4 && commit->size != 8)) return std::nullopt;
    if (data->offset < 8 + commit->size || data->offset > 64 || data->offset % 4 != 0) return std::nullopt;
    const std::uint32_t size = data->offset + data->size;
    return kbuf::Layout{.order = order,
                        .long_size = static_cast<std::uint8_t>(commit->size),
                        .data_offset = static_cast<std::uint8_t>(data->offset),
                        .size = is_subbuffer_size(size) ? size : 0};
}

std::string header_page_text(const kbuf::Layout& layout) {
    return fmt::format(
        "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
        "\tfield: local_t commit;\toffset:8;\tsize:{};\tsigned:1;\n"
        "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
        "\tfield: char data;\toffset:{};\tsize:{};\tsigned:0;\n",
        layout.long_size, layout.header_size(), layout.size - layout.header_size());
}

}  // namespace traceevt
