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

    /// One of several records of this type, and the room for its text.
    struct Row {
        Bytes payload;
        std::uint64_t time = 0;
        char* start = nullptr;
        char* end = nullptr;
        Row* next = nullptr;
        /// What the evaluator keeps from one argument of a record to the next.
        std::uint32_t inner_text = 0;
        std::uint16_t scratch_used = 0;
        /// Set once the text has outgrown the room. `write` has to make it then.
        bool is_cut = false;
    };

    static constexpr std::size_t kWidestRow = 1024;
    /// The room that a Row needs, or 0 if `write` is the better way for this format.
    [[nodiscard]] std::size_t row_room() const { return row_room_; }
    /// The least that a Row's payload must have.
    [[nodiscard]] std::size_t needed_size() const { return needed_size_; }
    /// Gives the same texts as `write`, but takes each step for all rows of a list before the next. A processor cannot
    /// foresee which step follows among mixed types, and this way it need not. `drops_newline` leaves out one that
    /// would end a text. Gives the number of rows that were cut.
    std::size_t write_rows(Row* first, bool drops_newline, Context& context, TextBuffer& scratch) const;

    /// From now on it leaves out the text and the steps that cannot look up a symbol or a string. False if none is
    /// left.
    bool keep_only_look_ups();

    /// Adds the numbers on which all its look-ups depend, and gives the size from which a record has more to them.
    std::size_t add_look_up_keys(std::vector<Slice>& keys) const;

    [[nodiscard]] const PrintFormat& format() const { return format_; }

private:
    static constexpr std::uint32_t kLongestInlineString = 256;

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
        /// How far into a Row's room the text may reach once this step is done.
        std::uint32_t reach = 0;
        Code code = Code::General;
    };

    Step lowered(const Piece& piece);
    Step lowered_number(const Piece& piece, const Slice& operand) const;
    static std::size_t widest_text(const Step& step);
    void plan_rows();

    /// Calls `visit` with the code, which is not End, as a constant.
    template <class Visit>
    [[gnu::always_inline]] static inline auto with_code(Code code, const Visit& visit);
    /// The step's conversion. Null if it has to go the slow way, as one does whose text would be longer than `most`.
    template <Code kCode, ByteOrder kOrder>
    [[gnu::always_inline]] static inline char* convert(const Step& step, Bytes payload, char* at, std::size_t most,
                                                       TextCache& cache);
    template <ByteOrder kOrder>
    void run(Context& context, TextBuffer& out) const;
    template <Code kCode, ByteOrder kOrder>
    [[gnu::noinline]] std::size_t run_step(const Step& planned, Row* first, bool drops_newline, Context& context,
                                           TextBuffer& scratch) const;
    [[gnu::noinline]] char* run_slow_step(const Step& step, Row& row, char* at, Context& context,
                                          TextBuffer& scratch) const;
    void run_slow_step(const Step& step, Context& context, TextBuffer& out) const;

    Environment* environment_;
    PrintFormat format_;
    std::vector<Step> steps_;
    std::string literals_;
    std::size_t needed_size_ = 0;
    std::size_t room_ = 0;
    std::size_t row_room_ = 0;
};

}  // namespace traceevt
