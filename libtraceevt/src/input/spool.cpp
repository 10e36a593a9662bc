#include "input/spool.hpp"

#include <fmt/core.h>

#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zlib.hpp>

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

/// Passes over the zeros with which tapes and `dd` pad a file, taking more from `next` as need be.
void skip_padding(std::string_view& unread, std::string& input, const ReadNext& next) {
    for (;;) {
        unread.remove_prefix(std::min(unread.find_first_not_of('\0'), unread.size()));
        if (!unread.empty()) return;
        unread = {input.data(), next(input)};
        if (unread.empty()) return;
    }
}

/// Boost's own gzip filter takes padding for damage, so zlib is told to read each member.
Produce through_gzip(const ReadNext& next) {
    namespace io = boost::iostreams;
    io::zlib_params with_gzip_header;
    with_gzip_header.window_bits += 16;
    return [&next, filter = io::zlib_decompressor{with_gzip_header}, input = std::string(kSpoolStep, '\0'),
            unread = std::string_view{}](std::string& out) mutable {
        auto& zlib = filter.filter();
        if (zlib.eof()) {
            skip_padding(unread, input, next);
            if (unread.empty()) return false;
            zlib.close();
        }
        if (unread.empty()) unread = {input.data(), next(input)};
        std::array<char, 4096> page{};
        const char* from = unread.data();
        char* to = page.data();
        zlib.filter(from, from + unread.size(), to, to + page.size(), false);
        if (unread.empty() && to == page.data() && !zlib.eof()) throw std::ios::failure{"gzip"};
        unread.remove_prefix(static_cast<std::size_t>(from - unread.data()));
        out.append(page.data(), to);
        return true;
    };
}

Produce through_zstd(const ReadNext& next) {
    return [&next, decompressor = Decompressor{Decompressor::Window::Any}, input = std::string(kSpoolStep, '\0'),
            unread = std::string_view{}, at_frame_end = false](std::string& out) mutable {
        if (at_frame_end) skip_padding(unread, input, next);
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
    if (start.starts_with(kGzip)) return through_gzip(next);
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

SourcePointer spool(const SourcePointer& source, const std::function<void(std::string_view)>& check,
                    DamageLog& damage) {
    const std::string start = source->read(0, kSniffSize);
    std::uint64_t position = start.size();
    const ReadNext next = [&](std::span<char> out) {
        const std::size_t count = source->read_at(position, out);
        position += count;
        return count;
    };
    return spool(source->name(), start, next, check, damage);
}

std::string unpacked(const std::string& name, std::string_view bytes) {
    std::size_t taken = 0;
    const ReadNext next = [&](std::span<char> out) {
        const std::size_t count = bytes.copy(out.data(), out.size(), taken);
        taken += count;
        return count;
    };
    const Produce produce = producer(bytes, next);
    std::string text;
    try {
        while (produce(text)) {
            if (text.size() > limits::kSectionSize)
                throw Error(name, std::nullopt, "it unpacks to more than the limit of 256 MiB");
        }
    } catch (const std::ios::failure&) {
        throw Error(name, taken, "the compressed file is damaged or cut short", Error::Kind::Truncated);
    }
    return text;
}

}  // namespace traceevt
