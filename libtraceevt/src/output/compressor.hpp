#pragma once

#include "base/bytes.hpp"
#include "input/compression.hpp"

struct ZSTD_CCtx_s;

namespace traceevt {

/// Makes the compressed pieces of a trace.dat. It keeps its working memory, so each thread needs its own.
class Compressor {
public:
    /// `hard` spends more time on a smaller result.
    Compressor(Compression compression, ByteOrder order, bool hard)
        : compression_(compression), order_(order), hard_(hard) {}

    /// Appends both sizes and the compressed bytes. With no compression it appends the bytes alone.
    void append(std::string& out, std::string_view bytes);
    /// That of the library, for the file's header.
    [[nodiscard]] std::string version() const;

private:
    void append_zstd(std::string& out, std::string_view bytes);

    Compression compression_;
    ByteOrder order_;
    bool hard_;
    std::shared_ptr<ZSTD_CCtx_s> zstd_;
};

}  // namespace traceevt
