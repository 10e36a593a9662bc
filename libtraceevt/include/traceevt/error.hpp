/// @file
/// The two ways in which input fails: it is unusable (Error), or a part of it is (Damage).
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

/// Marks what the shared library exports.
#define TRACEEVT_API __attribute__((visibility("default")))

/// Reads ftrace and perf recordings. Start at Trace.
namespace traceevt {

/// The one exception that this library throws on purpose. `what()` names the file, the offset and the cause.
class TRACEEVT_API Error : public std::runtime_error {
public:
    /// What went wrong, for programs. The messages are for people, and may change.
    enum class Kind : std::uint8_t {
        Request,       ///< A filter, name, time or option is wrong, or asks for what the trace does not hold.
        Input,         ///< A file cannot be opened or used.
        Truncated,     ///< A file ends before anything of it can be used.
        Damage,        ///< A part could not be read. All else has been delivered.
        Output,        ///< A file cannot be made or written.
        OutputClosed,  ///< Whoever was reading the output has stopped.
        Cancelled,     ///< `Selection::stop` asked for it.
    };

    /// Of the kind `Request`.
    explicit Error(const std::string& cause);
    /// About a file.
    Error(const std::string& file, std::optional<std::uint64_t> offset, const std::string& cause,
          Kind kind = Kind::Input);

    /// What went wrong.
    [[nodiscard]] Kind kind() const noexcept { return kind_; }
    /// Empty if the fault is in a request, such as a filter, and not in a file.
    [[nodiscard]] const std::string& file() const noexcept { return file_; }
    /// Where in the file, if that is known.
    [[nodiscard]] std::optional<std::uint64_t> offset() const noexcept { return offset_; }
    /// The message without the file and the offset.
    [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

private:
    Kind kind_;
    std::string file_;
    std::optional<std::uint64_t> offset_;
    std::string cause_;
};

/// `request`, `input`, `truncated`, `damage`, `output`, `output_closed` or `cancelled`.
[[nodiscard]] TRACEEVT_API std::string_view name(Error::Kind kind) noexcept;

/// A part of the input that could not be read. Everything else is still delivered.
struct TRACEEVT_API Damage {
    /// Which part.
    enum class Kind : std::uint8_t {
        Truncated,    ///< The file ends early, or a file of a folder is missing.
        Metadata,     ///< A header, option or table.
        Format,       ///< One event format.
        Chunk,        ///< One compressed chunk.
        Page,         ///< One sub-buffer, or one record of a perf.data file.
        ShortRecord,  ///< A record with fewer bytes than its format needs.
        Line,         ///< Lines of a text.
    };

    Kind kind = Kind::Metadata;           ///< Which part.
    std::string file;                     ///< In a folder, the file within it.
    std::optional<std::uint64_t> offset;  ///< In compressed data, the offset of the chunk.
    std::optional<std::uint32_t> cpu;     ///< If the part is one CPU's.
    std::string cause;                    ///< In words.

    /// One line with all of the above.
    [[nodiscard]] std::string message() const;
    /// Whether all members are equal.
    bool operator==(const Damage&) const = default;
};

/// `truncated`, `metadata`, `bad_format`, `bad_chunk`, `bad_page`, `short_record` or `bad_line`.
[[nodiscard]] TRACEEVT_API std::string_view name(Damage::Kind kind) noexcept;

/// Hears of each damaged part.
using DamageHandler = std::function<void(const Damage&)>;

}  // namespace traceevt
