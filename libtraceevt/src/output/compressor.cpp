#include "output/compressor.hpp"

#include <zstd.h>

#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/zlib.hpp>
#include <traceevt/error.hpp>

namespace traceevt {
namespace {

void append_zlib(std::string& out, std::string_view bytes, bool hard) {
    namespace io = boost::iostreams;
    io::zlib_compressor filter{hard ? io::zlib::best_compression : io::zlib::default_compression};
    auto sink = io::back_inserter(out);
    filter.write(sink, bytes.data(), std::ssize(bytes));
    filter.close(sink, std::ios::out);
}

}  // namespace

void Compressor::append_zstd(std::string& out, std::string_view bytes) {
    constexpr int kHardLevel = 12;
    if (!zstd_) {
        zstd_.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
        if (!zstd_) throw std::bad_alloc{};
        ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, hard_ ? kHardLevel : ZSTD_CLEVEL_DEFAULT);
        // Without it a flipped bit can pass for data.
        ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_checksumFlag, 1);
    }
    const std::size_t start = out.size();
    out.resize(start + ZSTD_compressBound(bytes.size()));
    const std::size_t size = ZSTD_compress2(zstd_.get(), &out[start], out.size() - start, bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) throw Error(std::string{"cannot compress: "} + ZSTD_getErrorName(size));
    out.resize(start + size);
}

void Compressor::append(std::string& out, std::string_view bytes) {
    if (compression_ == Compression::None) {
        out += bytes;
        return;
    }
    const std::size_t sizes = out.size();
    append_integer(out, std::uint32_t{0}, order_);
    append_integer(out, static_cast<std::uint32_t>(bytes.size()), order_);
    const std::size_t start = out.size();
    if (compression_ == Compression::Zstd) {
        append_zstd(out, bytes);
    } else {
        append_zlib(out, bytes, hard_);
    }
    store(&out[sizes], static_cast<std::uint32_t>(out.size() - start), order_);
}

std::string Compressor::version() const {
    return compression_ == Compression::Zstd ? ZSTD_versionString() : "";
}

}  // namespace traceevt
