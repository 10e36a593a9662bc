#include <kbuf/record.hpp>

namespace kbuf {

std::string_view name(Kind kind) noexcept {
    switch (kind) {
        case Kind::Data: return "data";
        case Kind::Padding: return "padding";
        case Kind::TimeExtend: return "time_extend";
        case Kind::TimeStamp: return "time_stamp";
    }
    return {};
}

std::string_view describe(Fault fault) noexcept {
    switch (fault) {
        case Fault::None: return "no fault";
        case Fault::ShortHeader: return "the sub-buffer is cut short inside its header";
        case Fault::UsedTooLarge: return "the commit word claims more bytes than the sub-buffer holds";
        case Fault::Truncated: return "the sub-buffer is cut short";
        case Fault::LostCountOutside: return "the count of lost events lies outside the sub-buffer";
        case Fault::BadLength: return "a record has an impossible length";
        case Fault::RecordPastEnd: return "a record runs past the sub-buffer's used bytes";
        case Fault::PaddingPastEnd: return "padding runs past the end of the sub-buffer";
    }
    return {};
}

}  // namespace kbuf
