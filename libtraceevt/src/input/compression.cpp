#include "input/compression.hpp"

#include <zstd.h>
#include <zstd_errors.h>

#include <boost/iostreams/filter/zlib.hpp>

#include "base/large_memory.hpp"
#include "base/limits.hpp"
#include "input/filter_source.hpp"

namespace traceevt {
namespace {

/// True if the stream ends as it should, within `size` bytes. `out` has what came before any fault.
bool inflate(std::string_view packed, std::size_t size, std::string& out) {
    constexpr std::size_t kStep = 4096;
    FilterSource source{[&](std::span<char> buffer) {
        const std::size_t count = packed.copy(buffer.data(), buffer.size());
        packed.remove_prefix(count);
        return count;
    }};
    boost::iostreams::zlib_decompressor filter;
    std::size_t done = 0;
    bool ended = false;
    try {
        while (!ended && done <= size) {
            out.resize(done + kStep);
            const std::streamsize count = filter.read(source, &out[done], kStep);
            ended = count <= 0;
            done += ended ? 0 : static_cast<std::size_t>(count);
        }
    } catch (const boost::iostreams::zlib_error&) {
        ended = false;
    }
    out.resize(std::min(done, size));
    return ended && filter.filter().eof();
}

/// A claimed size beyond this is believed only as the data proves it.
std::size_t likely_room(std::string_view packed) {
    constexpr std::size_t kUsualRatio = 32;
    return limits::kMiB + kUsualRatio * packed.size();
}

}  // namespace

std::string_view name(Compression compression) {
    return compression == Compression::Zstd ? "zstd" : compression == Compression::Zlib ? "zlib" : "none";
}

std::optional<Compression> compression_named(std::string_view wanted) {
    for (const Compression compression : {Compression::None, Compression::Zlib, Compression::Zstd}) {
        if (name(compression) == wanted) return compression;
    }
    return std::nullopt;
}

bool can_start(Compression compression, std::string_view bytes) {
    if (compression == Compression::Zstd) return bytes.starts_with("\x28\xb5\x2f\xfd");
    const auto byte = [&](std::size_t i) { return static_cast<unsigned>(static_cast<unsigned char>(bytes[i])); };
    return bytes.size() >= 2 && (byte(0) & 0x8fU) == 8 && (byte(0) << 8 | byte(1)) % 31 == 0;
}

ZSTD_DCtx* Decompressor::zstd() {
    if (zstd_) return zstd_.get();
    zstd_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!zstd_) throw std::bad_alloc{};
    if (window_ == Window::Any)
        ZSTD_DCtx_setParameter(zstd_.get(), ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return zstd_.get();
}

bool Decompressor::unpack(Compression compression, std::string_view packed, std::size_t size, std::string& out) {
    if (compression == Compression::Zlib) return inflate(packed, size, out) && out.size() == size;
    ZSTD_DCtx* context = zstd();
    for (std::size_t room = likely_room(packed);; room *= 4) {
        out.clear();
        reserve_large(out, std::min(room, size));
        std::size_t result = 0;
        out.resize_and_overwrite(std::min(room, size), [&](char* bytes, std::size_t /*at_least*/) {
            result = ZSTD_decompressDCtx(context, bytes, std::min(room, size), packed.data(), packed.size());
            return ZSTD_isError(result) != 0 ? 0 : result;
        });
        if (room >= size || ZSTD_getErrorCode(result) != ZSTD_error_dstSize_tooSmall) return result == size;
    }
}

bool Decompressor::unpack(Compression compression, std::string_view packed, std::size_t size, std::string& out,
                          const Follower& follower) {
    constexpr std::size_t kStep = 256 * limits::kKiB;
    if (!follower || compression != Compression::Zstd || size < 4 * kStep || size > likely_room(packed))
        return unpack(compression, packed, size, out);
    ZSTD_DCtx* context = zstd();
    ZSTD_DCtx_reset(context, ZSTD_reset_session_only);
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    std::size_t wanted = 1;
    out.clear();
    reserve_large(out, size);
    out.resize_and_overwrite(size, [&](char* bytes, std::size_t /*at_least*/) {
        ZSTD_outBuffer output{bytes, 0, 0};
        do {
            follower({bytes, output.pos}, size);
            output.size = std::min(size, output.size + kStep);
            wanted = ZSTD_decompressStream(context, &output, &input);
        } while (ZSTD_isError(wanted) == 0 && output.pos == output.size && output.pos < size);
        follower({}, 0);
        return output.pos;
    });
    // Several frames, or a very long window, can only be unpacked at once. That gives the same first bytes.
    return (wanted == 0 && out.size() == size && input.pos == input.size) || unpack(compression, packed, size, out);
}

void Decompressor::unpack_start(Compression compression, std::string_view packed, std::size_t size, std::string& out) {
    out.clear();
    if (compression == Compression::Zlib) {
        inflate(packed, size, out);
        return;
    }
    ZSTD_DCtx_reset(zstd(), ZSTD_reset_session_only);
    for (std::size_t before = SIZE_MAX; before != out.size() && out.size() < size;) {
        before = out.size();
        if (unpack_more(packed, std::min(limits::kMiB, size - out.size()), out) != false) return;
    }
}

std::optional<bool> Decompressor::unpack_more(std::string_view& packed, std::size_t most, std::string& out) {
    const std::size_t start = out.size();
    out.resize(start + most);
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), start};
    const std::size_t result = ZSTD_decompressStream(zstd(), &output, &input);
    out.resize(output.pos);
    packed.remove_prefix(input.pos);
    return ZSTD_isError(result) != 0 ? std::nullopt : std::optional{result == 0};
}

}  // namespace traceevt
