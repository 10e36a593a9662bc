// The two ways in which input fails: it is unusable (Error), or a part of it is (Damage).
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#define TRACEEVT_API __attribute__((visibility("default")))

namespace traceevt {

/// The one exception that this library throws on purpose. `what()` names the file, the offset and the cause.
class TRACEEVT_API Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause);
    Error(const std::string& file, std::optional<std::uint64_t> offset, const std::string& cause);

    /// Empty if the fault is in a request, such as a filter, and not in a file.
    [[nodiscard]] const std::string& file() const noexcept { return file_; }
    [[nodiscard]] std::optional<std::uint64_t> offset() const noexcept { return offset_; }
    [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

private:
    std::string file_;
    std::optional<std::uint64_t> offset_;
    std::string cause_;
};

/// A part of the input that could not be read. Everything else is still delivered.
struct TRACEEVT_API Damage {
    enum class Kind : std::uint8_t {
        Truncated,    ///< The file ends early.
        Metadata,     ///< A header, option or table.
        Format,       ///< One event format.
        Chunk,        ///< One compressed chunk.
        Page,         ///< One sub-buffer, or one record of a perf.data file.
        ShortRecord,  ///< A record with fewer bytes than its format needs.
    };

    Kind kind = Kind::Metadata;
    std::string file;
    /// In compressed data, the offset of the chunk.
    std::optional<std::uint64_t> offset;
    std::optional<std::uint32_t> cpu;
    std::string cause;

    /// One line with all of the above.
    [[nodiscard]] std::string message() const;
};

/// `truncated`, `metadata`, `bad_format`, `bad_chunk`, `bad_page` or `short_record`.
[[nodiscard]] TRACEEVT_API std::string_view name(Damage::Kind kind) noexcept;

using DamageHandler = std::function<void(const Damage&)>;

}  // namespace traceevt
