#include "print/blk_text.hpp"

#include <fmt/core.h>

#include <array>

#include "names/task_names.hpp"
#include "schema/common_fields.hpp"

namespace traceevt {
namespace {

// From linux/blktrace_api.h. The categories are in the second 16 bits of the action.
enum Category : std::uint64_t {
    Write = 1U << 17,
    Flush = 1U << 18,
    Sync = 1U << 19,
    PassThrough = 1U << 25,
    Notify = 1U << 26,
    Ahead = 1U << 27,
    Meta = 1U << 28,
    Discard = 1U << 29,
    ForceUnitAccess = 1U << 31,
};
constexpr std::uint64_t kHasCgroup = 1U << 8;
constexpr std::array<std::string_view, 16> kActions{"",  "Q", "M", "F",  "G", "S", "R", "D",
                                                    "C", "P", "U", "UT", "I", "X", "B", "A"};

std::string direction(std::uint64_t action, std::uint64_t bytes) {
    const auto letter = [&](Category category, const char* text) { return (action & category) != 0 ? text : ""; };
    const char* main = (action & Discard) != 0 ? "D" : (action & Write) != 0 ? "W" : bytes != 0 ? "R" : "N";
    return fmt::format("{}{}{}{}{}{}", letter(Flush, "F"), main, letter(ForceUnitAccess, "F"), letter(Ahead, "A"),
                       letter(Sync, "S"), letter(Meta, "M"));
}

std::string device_text(std::uint64_t device, bool padded) {
    return fmt::format(fmt::runtime(padded ? "{:3},{:<3}" : "{},{}"), device >> 20, device & 0xfffffU);
}

/// A pass-through command, with a run of zeros at its end cut short.
void write_command(TextBuffer& out, Bytes command) {
    if (command.empty()) return;
    const std::size_t shown = std::min(command.size(), as_text(command).find_last_not_of('\0') + 2);
    out.push('(');
    out.hex_bytes(command.first(shown), " ");
    out.append(shown < command.size() ? " ..) " : ") ");
}

}  // namespace

bool write_blk_record(TextBuffer& out, const Catalog& catalog, const EventType& type, Bytes payload) {
    if (payload.size() < type.minimum_size()) return false;
    const auto number = [&](std::string_view name) { return type.field(name).number(payload).value_or(0); };
    const std::uint64_t action = number("action");
    const std::uint64_t sector = number("sector");
    const std::uint64_t bytes = number("bytes");
    Bytes data = type.field("data").bytes(payload).value_or(Bytes{});
    data = data.first(at_most(data.size(), number("pdu_len")));
    if ((action & kHasCgroup) != 0) data = data.subspan(std::min<std::size_t>(data.size(), 8));
    const auto big_endian = [&](std::size_t offset, std::size_t size) {
        return offset + size <= data.size() ? std::to_string(load(&data[offset], size, ByteOrder::Big)) : "?";
    };

    const std::string device = device_text(number("device"), true);
    if ((action & Notify) != 0) {
        out.append(fmt::format("{}  m   N {}", device, until_nul(as_text(data))));
        return true;
    }
    const std::size_t index = action & 0xffU;
    const std::string_view letter = index > 0 && index < kActions.size() ? kActions[index] : "?";
    const std::string_view task =
        catalog.task_name(common::pid(payload.data(), catalog.abi().order)).value_or(kUnnamedTask);
    const std::string range = bytes >> 9 == 0 ? "" : fmt::format("{} + {} ", sector, bytes >> 9);
    const bool ended = letter == "C" || letter == "R";
    out.append(fmt::format("{} {:>2} {:>3} ", device, letter, direction(action, bytes)));
    if (letter == "P") {
        out.append(fmt::format("[{}]", task));
    } else if (letter[0] == 'U') {
        out.append(fmt::format("[{}] {}", task, big_endian(0, 8)));
    } else if (letter == "X") {
        out.append(fmt::format("{} / {} [{}]", sector, big_endian(0, 8), task));
    } else if (letter == "A") {
        const std::string from = data.size() < 4 ? "?" : device_text(load(data.data(), 4, ByteOrder::Big), false);
        out.append(fmt::format("{} + {} <- ({}) {}", sector, bytes >> 9, from, big_endian(8, 8)));
    } else {
        if ((action & PassThrough) == 0) {
            out.append(ended && range.empty() ? fmt::format("{} ", sector) : range);
        } else {
            if (!ended) out.append(fmt::format("{} ", bytes));
            write_command(out, data);
        }
        out.append(ended ? fmt::format("[{}]", number("error")) : fmt::format("[{}]", task));
    }
    return true;
}

}  // namespace traceevt
