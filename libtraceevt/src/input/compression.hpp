#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <traceevt/cut.hpp>

struct ZSTD_DCtx_s;

namespace traceevt {

std::string_view name(Compression compression);
std::optional<Compression> compression_named(std::string_view name);
/// Whether compressed data can start with these 4 bytes.
bool can_start(Compression compression, std::string_view bytes);

/// Keeps its working memory between calls, so each thread needs its own.
class Decompressor {
public:
    /// How far back a zstd stream may refer. `zstd --long` goes past the usual 128 MiB, up to 2 GiB.
    enum class Window : std::uint8_t { Usual, Any };
    Decompressor() = default;
    explicit Decompressor(Window window) : window_(window) {}

    /// False unless `packed` holds exactly `size` bytes. Memory is taken only as the data proves to need it.
    bool unpack(Compression compression, std::string_view packed, std::size_t size, std::string& out);
    /// Gets the bytes that there are so far, and how many there will be. The first call has no bytes. They stay where
    /// they are until the last call, whose size is 0.
    using Follower = std::function<void(std::string_view so_far, std::size_t size)>;
    /// The same, but in steps if it can be done so. `follower` must not throw.
    bool unpack(Compression compression, std::string_view packed, std::size_t size, std::string& out,
                const Follower& follower);
    /// What can be had from data whose end is missing.
    void unpack_start(Compression compression, std::string_view packed, std::size_t size, std::string& out);

    /// For a zstd stream that comes in parts. Moves bytes from `packed` to the end of `out`, at most `most` of them.
    /// Nothing if the data is damaged; otherwise whether a frame has just ended.
    std::optional<bool> unpack_more(std::string_view& packed, std::size_t most, std::string& out);

private:
    ZSTD_DCtx_s* zstd();

    Window window_ = Window::Usual;
    std::shared_ptr<ZSTD_DCtx_s> zstd_;
};

}  // namespace traceevt
