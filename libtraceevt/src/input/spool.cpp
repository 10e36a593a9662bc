#include "input/spool.hpp"

#include <fmt/core.h>

#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>

#include "base/limits.hpp"
#include "input/compression.hpp"

namespace traceevt {
namespace {

constexpr std::size_t kSpoolStep = 256 * limits::kKiB;
constexpr std::string_view kGzip = "\x1f\x8b\x08";
constexpr std::string_view kXz = "\xfd\x37zXZ";

/// Adds some bytes to the text. False at the end. Throws `std::ios::failure` if the data is damaged.
using Produce = std::function<bool(std::string&)>;

bool is_zstd(std::string_view start) {
    // pzstd starts with a frame that readers skip.
    return can_start(Compression::Zstd, start) || start.starts_with("\x50\x2a\x4d\x18");
}

template <class Filter>
Produce through(Filter filter, const ReadNext& next) {
    return [filter, source = FilterSource{next}](std::string& out) mutable {
        std::array<char, 4096> page{};
        const std::streamsize count = filter.read(source, page.data(), page.size());
        if (count > 0) out.append(page.data(), static_cast<std::size_t>(count));
        return count > 0;
    };
}

Produce through_zstd(const ReadNext& next) {
    return [&next, decompressor = Decompressor{}, input = std::string(kSpoolStep, '\0'), unread = std::string_view{},
            at_frame_end = false](std::string& out) mutable {
        if (unread.empty()) unread = {input.data(), next(input)};
        const bool exhausted = unread.empty();
        if (exhausted && at_frame_end) return false;
        const std::size_t before = out.size();
        const std::optional<bool> ended = decompressor.unpack_more(unread, kSpoolStep, out);
        if (!ended || (exhausted && out.size() == before)) throw std::ios::failure{"zstd"};
        at_frame_end = *ended;
        return true;
    };
}

Produce producer(std::string_view start, const ReadNext& next) {
    namespace io = boost::iostreams;
    if (start.starts_with(kGzip))
        return through(io::gzip_decompressor{io::zlib::default_window_bits, kSpoolStep}, next);
    if (start.starts_with(kXz)) return through(io::lzma_decompressor{kSpoolStep}, next);
    if (is_zstd(start)) return through_zstd(next);
    return [&next](std::string& out) {
        const std::size_t before = out.size();
        out.resize(before + kSpoolStep);
        out.resize(before + next(std::span{out}.subspan(before)));
        return out.size() > before;
    };
}

}  // namespace

bool is_compressed(std::string_view start) {
    return start.starts_with(kGzip) || start.starts_with(kXz) || is_zstd(start);
}

SourcePointer spool(const std::string& name, std::string start, const ReadNext& next,
                    const std::function<void(std::string_view)>& check, DamageLog& damage) {
    std::uint64_t taken = 0;
    const ReadNext all = [&](std::span<char> out) {
        const std::size_t held = taken < start.size() ? start.copy(out.data(), out.size(), taken) : 0;
        const std::size_t count = held + next(out.subspan(held));
        taken += count;
        return count;
    };
    const Produce produce = producer(start, all);
    Descriptor file = Descriptor::temporary();
    std::uint64_t size = 0;
    std::string bytes;
    for (bool more = true; more; bytes.clear()) {
        try {
            while (more && bytes.size() < kSpoolStep) more = produce(bytes);
        } catch (const std::ios::failure&) {
            more = false;
            const std::string cause = "the compressed file is damaged or cut short";
            if (size + bytes.size() < kSniffSize) throw Error(name, taken, cause);
            damage.add({.kind = Damage::Kind::Truncated,
                        .file = name,
                        .offset = taken,
                        .cause = fmt::format("{}; {} bytes were unpacked", cause, size + bytes.size())});
        }
        if (size == 0) check(std::string_view{bytes}.substr(0, kSniffSize));
        file.write(bytes);
        size += bytes.size();
    }
    return file_source(std::move(file), name, size);
}

}  // namespace traceevt
