#pragma once

#include "base/cache.hpp"
#include "print/conversion.hpp"
#include "print/environment.hpp"

namespace traceevt {

/// Applies trace_printk formats, found by address, to the arguments that the kernel packed into a record.
class PackedPrinter {
public:
    explicit PackedPrinter(Environment& environment);

    void write(TextBuffer& out, std::uint64_t format_address, Bytes arguments);

private:
    /// How a kernel packs arguments. No format file announces either change.
    struct Packing {
        /// From Linux 6.14 `%hd` and `%hhd` take 4 bytes.
        bool wide_shorts = false;
        /// From Linux 4.16 `%pI4` and its kin are stored as text.
        bool rendered_pointers = true;
    };

    /// Most conversions have no width or flags, and take a shorter way.
    enum class Way : std::uint8_t { Decimal, Hex, String, General, End };

    struct Step {
        PaddedText literal;
        Way way = Way::General;
        bool is_signed = false;
        Conversion conversion;
    };

    struct Format {
        std::vector<Step> steps;
        /// What the literals and short numbers can take.
        std::size_t room = 0;
        /// Whether its arguments lie differently in one packing than in another.
        bool depends_on_packing = false;
    };

    class Reader;

    static Way way_of(const Conversion& conversion);
    /// Valid until the next call.
    const Format* format_at(std::uint64_t address);
    void write(TextBuffer& out, const Format& format, Reader& reader);
    bool write_argument(TextBuffer& out, const Conversion& conversion, Reader& reader);
    [[gnu::noinline]] void write_general(TextBuffer& out, const Conversion& conversion, Reader& reader);

    Environment* environment_;
    bool is_release_stated_;
    Packing likely_;
    Cache<Format> formats_;
};

}  // namespace traceevt
