// A print format lowered to flat steps, each a literal and one conversion.
#pragma once

#include "expr/slice.hpp"
#include "print/print_format.hpp"

namespace traceevt {

/// Valid as long as its Environment, and for that thread alone.
class Program {
public:
    Program(Environment& environment, PrintFormat format);

    /// Writes the text for `context.payload`, which may have any size.
    void write(Context& context, TextBuffer& out) const {
        context.scratch_used = context.inner_text = 0;
        if (context.payload.size() < needed_size_) [[unlikely]] {
            return write_pieces(out, format_.pieces(), context, *environment_);
        }
        if (context.order == ByteOrder::Little) {
            run<ByteOrder::Little>(context, out);
        } else {
            run<ByteOrder::Big>(context, out);
        }
    }

    /// From now on it leaves out the text and the steps that cannot look up a symbol or a string. False if none is
    /// left.
    bool keep_only_look_ups();

    [[nodiscard]] const PrintFormat& format() const { return format_; }

private:
    enum class Code : std::uint8_t {
        // These need no more than the room that is set aside.
        End,
        Signed,
        Unsigned,
        Hex,
        Address,
        Character,
        InlineString,
        // These mostly do not, and otherwise go the general way.
        LocatedString,
        Remembered,
        IfLonger,
        // These ask for their own.
        Integer,
        General,
    };

    struct Step {
        Slice operand;
        const Piece* piece = nullptr;
        std::uint32_t literal = 0;
        std::uint32_t literal_size = 0;
        /// The least digits of a number, the size of a string or a record, or the owner in the cache.
        std::uint32_t detail = 1;
        Code code = Code::General;
    };

    Step lowered(const Piece& piece);
    Step lowered_number(const Piece& piece, const Slice& operand) const;
    template <ByteOrder kOrder>
    void run(Context& context, TextBuffer& out) const;
    /// Null if the step has to go the slow way.
    [[gnu::always_inline]] inline char* try_quickly(const Step& step, const Context& context, char* at,
                                                    ByteOrder order) const;
    void run_slow_step(const Step& step, Context& context, TextBuffer& out) const;

    Environment* environment_;
    PrintFormat format_;
    std::vector<Step> steps_;
    std::string literals_;
    std::size_t needed_size_ = 0;
    std::size_t room_ = 0;
};

}  // namespace traceevt
