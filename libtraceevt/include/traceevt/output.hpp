/// @file
/// Where reports, exports and cuts go.
#pragma once

#include <concepts>
#include <filesystem>
#include <iosfwd>
#include <traceevt/error.hpp>

namespace traceevt {

/// Takes output in order, in large pieces, from one thread at a time. What it throws ends the job.
class TRACEEVT_API Sink {
public:
    /// A write that fails throws Error.
    Sink(std::ostream& stream);
    /// Calls a function with each piece, which is valid during the call.
    template <std::invocable<std::string_view> Write>
        requires(!std::same_as<Write, Sink>)
    Sink(Write write) : write_(std::move(write)) {}
    /// Writes to a file descriptor, which stays the caller's. `name` is for messages.
    [[nodiscard]] static Sink to_descriptor(int descriptor, std::string name);

    /// Hands on one piece.
    void operator()(std::string_view bytes) const { write_(bytes); }

private:
    std::function<void(std::string_view)> write_;
};

/// A file that appears only once it is whole. It is no more readable than the input, and never replaces a part of it.
struct OutputFile {
    /// A suffix that names a format other than the one written, such as `.png`, is refused.
    std::filesystem::path path = {};
    /// Whether a file of that name is replaced. It then keeps its mode.
    bool overwrite = false;
    /// Hears of each temporary file and new folder before it is made. An exception removes them; a program that can
    /// end by a signal removes them in its handler, the latest first.
    std::function<void(const std::filesystem::path&)> on_temporary = {};
};

}  // namespace traceevt
