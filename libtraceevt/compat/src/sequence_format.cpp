// printf into a trace_seq. Programs call it several times for each record, nearly always for plain numbers and strings,
// and the C library takes longer to set up for those than they take to write.
#include <cstdio>
#include <cstring>

#include "sequence.hpp"

namespace traceevt::compat {
namespace {

/// Writes straight into the buffer. Anything unusual, and any lack of room, makes it give up.
class QuickFormatter {
public:
    QuickFormatter(trace_seq& out, va_list& args)
        : at_(out.buffer + out.len), end_(out.buffer + out.buffer_size - 1), args_(args) {}

    /// The end of the text, or null.
    char* write(const char* format) {
        for (; *format != '\0'; ++format) {
            if (at_ == end_) return nullptr;
            if (*format != '%') {
                *at_++ = *format;
            } else if (!convert(++format)) {
                return nullptr;
            }
        }
        *at_ = '\0';
        return at_;
    }

private:
    static constexpr int kWidest = 1 << 16;

    int take_number(const char*& format) {
        if (*format == '*') {
            ++format;
            return va_arg(args_, int);
        }
        int number = 0;
        for (; *format >= '0' && *format <= '9' && number < kWidest; ++format) number = 10 * number + (*format - '0');
        return number;
    }

    /// Leaves `format` at the conversion's last character.
    bool convert(const char*& format) {
        is_left_ = *format == '-';
        format += is_left_ ? 1 : 0;
        filler_ = *format == '0' && !is_left_ ? '0' : ' ';
        width_ = take_number(format);
        if (width_ < -kWidest || width_ > kWidest) return false;
        is_left_ = is_left_ || width_ < 0;
        width_ = std::abs(width_);
        if (*format == '.') {
            const int precision = take_number(++format);
            return *format == 's' && precision >= 0 && write_string(static_cast<std::size_t>(precision));
        }
        if (*format == 's') return write_string(SIZE_MAX);
        int longs = 0;
        for (; *format == 'l' && longs < 2; ++format) ++longs;
        if (*format == 'd' || *format == 'i') return write_signed(take_integer<int, long, long long>(longs));
        if (*format != 'u' && *format != 'x') return false;
        const auto value = take_integer<unsigned, unsigned long, unsigned long long>(longs);
        return write_digits(*format == 'x' ? std::to_chars(digits_.begin(), digits_.end(), value, 16).ptr
                                           : std::to_chars(digits_.begin(), digits_.end(), value).ptr);
    }

    template <class Plain, class Long, class LongLong>
    LongLong take_integer(int longs) {
        if (longs == 0) return va_arg(args_, Plain);
        if (longs == 1) return va_arg(args_, Long);
        return va_arg(args_, LongLong);
    }

    bool write_signed(long long value) {
        return (value >= 0 || filler_ == ' ') && write_digits(std::to_chars(digits_.begin(), digits_.end(), value).ptr);
    }
    bool write_digits(const char* end) { return write_aligned({digits_.data(), end}); }
    bool write_string(std::size_t most) {
        const char* text = va_arg(args_, const char*);
        return text != nullptr && filler_ == ' ' &&
               write_aligned({text, most == SIZE_MAX ? std::strlen(text) : strnlen(text, most)});
    }

    [[gnu::always_inline]] bool write_aligned(std::string_view text) {
        const auto width = static_cast<std::size_t>(width_);
        if (text.size() + width + kPaddingStep > static_cast<std::size_t>(end_ - at_)) return false;
        at_ = compat::write_aligned(at_, text, width, is_left_, filler_);
        return true;
    }

    char* at_;
    char* end_;
    va_list& args_;
    std::array<char, 24> digits_;
    int width_ = 0;
    char filler_ = ' ';
    bool is_left_ = false;
};

}  // namespace
}  // namespace traceevt::compat

using namespace traceevt::compat;

int trace_seq_vprintf(trace_seq* s, const char* fmt, va_list args) {
    if (!make_room(*s, 0)) return 0;
    va_list copy;
    va_copy(copy, args);
    const char* end = QuickFormatter{*s, copy}.write(fmt);
    va_end(copy);
    int size = end == nullptr ? -1 : static_cast<int>(end - s->buffer - s->len);
    while (end == nullptr) {
        const std::size_t room = s->buffer_size - s->len;
        va_copy(copy, args);
        size = std::vsnprintf(s->buffer + s->len, room, fmt, copy);
        va_end(copy);
        if (size < 0) return size;
        if (static_cast<std::size_t>(size) < room) break;
        if (!make_room(*s, static_cast<std::size_t>(size))) return 0;
    }
    s->len += static_cast<unsigned>(size);
    return size;
}

int trace_seq_printf(trace_seq* s, const char* fmt, ...) {
    va_list args;
    va_start(args, fmt);
    const int size = trace_seq_vprintf(s, fmt, args);
    va_end(args);
    return size;
}
