#include <fmt/core.h>

#include <array>
#include <traceevt/version.hpp>

namespace traceevt {
namespace {

std::string place(const std::string& file, std::optional<std::uint64_t> offset) {
    std::string text = file.empty() ? "" : file + ": ";
    if (offset) text += fmt::format("offset {:#x}: ", *offset);
    return text;
}

}  // namespace

Error::Error(const std::string& cause) : Error({}, std::nullopt, cause, Kind::Request) {}

Error::Error(const std::string& file, std::optional<std::uint64_t> offset, const std::string& cause, Kind kind)
    : std::runtime_error(place(file, offset) + cause), kind_(kind), file_(file), offset_(offset), cause_(cause) {}

std::string_view name(Error::Kind kind) noexcept {
    constexpr std::array<std::string_view, 7> kNames{"request", "input",         "truncated", "damage",
                                                     "output",  "output_closed", "cancelled"};
    return kNames[static_cast<std::size_t>(kind)];
}

std::string_view version() noexcept {
    static const std::string kText =
        fmt::format("{}.{}.{}", TRACEEVT_VERSION_MAJOR, TRACEEVT_VERSION_MINOR, TRACEEVT_VERSION_PATCH);
    return kText;
}

std::string Damage::message() const {
    return place(file, offset) + (cpu ? fmt::format("CPU {}: ", *cpu) : "") + cause;
}

std::string_view name(Damage::Kind kind) noexcept {
    switch (kind) {
        case Damage::Kind::Truncated: return "truncated";
        case Damage::Kind::Metadata: return "metadata";
        case Damage::Kind::Format: return "bad_format";
        case Damage::Kind::Chunk: return "bad_chunk";
        case Damage::Kind::Page: return "bad_page";
        case Damage::Kind::ShortRecord: return "short_record";
        case Damage::Kind::Line: return "bad_line";
    }
    return {};
}

}  // namespace traceevt
