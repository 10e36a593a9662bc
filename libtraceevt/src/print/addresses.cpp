#include "print/addresses.hpp"

#include <array>

#include "base/strings.hpp"

namespace traceevt {
namespace {

constexpr unsigned kFamilyInet = 2;
constexpr unsigned kFamilyInet6 = 10;

void write_ipv4(TextBuffer& out, Bytes bytes, bool zeros, bool reversed) {
    for (std::size_t i = 0; i < 4; ++i) {
        if (i != 0) out.push('.');
        out.decimal(std::to_integer<unsigned>(bytes[reversed ? 3 - i : i]), zeros ? 3 : 1);
    }
}

void write_full_ipv6(TextBuffer& out, Bytes bytes, bool colons) {
    for (std::size_t i = 0; i < 16; i += 2) {
        if (i != 0 && colons) out.push(':');
        out.hex_bytes(bytes.subspan(i, 2), "");
    }
}

void write_short_ipv6(TextBuffer& out, Bytes bytes) {
    const auto group = [&](std::size_t i) { return load<std::uint16_t>(&bytes[2 * i], ByteOrder::Big); };
    const bool mapped = load<std::uint64_t>(bytes.data(), ByteOrder::Big) == 0 && group(4) == 0 && group(5) == 0xffff;
    const bool isatap = (group(4) | 0x200) == 0x200 && group(5) == 0x5efe;
    const std::size_t groups = mapped || isatap ? 6 : 8;
    std::size_t gap = groups;
    std::size_t gap_size = 1;
    for (std::size_t i = 0, run = 0; i < groups; ++i) {
        run = group(i) == 0 ? run + 1 : 0;
        if (run > gap_size) {
            gap = i + 1 - run;
            gap_size = run;
        }
    }
    bool needs_colon = false;
    for (std::size_t i = 0; i < groups; ++i) {
        if (i == gap) {
            out.append("::");
            i += gap_size - 1;
            needs_colon = false;
            continue;
        }
        if (needs_colon) out.push(':');
        out.hex(group(i));
        needs_colon = true;
    }
    if (groups == 8) return;
    if (needs_colon) out.push(':');
    write_ipv4(out, bytes.subspan(12), false, false);
}

bool is_reversed(std::string_view flags, ByteOrder order) {
    return flags.contains('l') || (flags.contains('h') && order == ByteOrder::Little);
}

bool write_socket_address(TextBuffer& out, bool lower, std::string_view flags, Bytes bytes, ByteOrder order) {
    if (bytes.size() < 2) return false;
    const unsigned family = load<std::uint16_t>(bytes.data(), order);
    const bool port = flags.contains('p');
    const bool flow = family == kFamilyInet6 && flags.contains('f');
    const bool scope = family == kFamilyInet6 && flags.contains('s');
    if (family == kFamilyInet) {
        if (bytes.size() < 8) return false;
        write_ipv4(out, bytes.subspan(4), lower, is_reversed(flags, order));
    } else if (family == kFamilyInet6) {
        if (bytes.size() < (scope ? 28U : 24U)) return false;
        if (port || flow || scope) out.push('[');
        if (!lower && flags.contains('c')) {
            write_short_ipv6(out, bytes.subspan(8));
        } else {
            write_full_ipv6(out, bytes.subspan(8), !lower);
        }
        if (port || flow || scope) out.push(']');
    } else {
        out.append("(einval)");
        return true;
    }
    const auto add = [&](char mark, std::uint32_t number) {
        out.push(mark);
        out.decimal(number);
    };
    if (port) add(':', load<std::uint16_t>(&bytes[2], ByteOrder::Big));
    if (flow) add('/', load<std::uint32_t>(&bytes[4], ByteOrder::Big) & 0x0fffffffU);
    if (scope) add('%', load<std::uint32_t>(&bytes[24], order));
    return true;
}

}  // namespace

bool write_mac_address(TextBuffer& out, std::string_view form, Bytes bytes) {
    std::array<std::byte, 6> address{};
    if (bytes.size() < address.size()) return false;
    std::copy_n(bytes.begin(), address.size(), address.begin());
    if (form.substr(1).starts_with('R')) std::ranges::reverse(address);
    out.hex_bytes(address, form[0] == 'm' ? "" : form.starts_with("MF") ? "-" : ":");
    return true;
}

bool write_ip_address(TextBuffer& out, std::string_view form, Bytes bytes, ByteOrder order) {
    if (form.size() < 2) return false;
    const bool lower = form[0] == 'i';
    const std::string_view flags = form.substr(2);
    if (form[1] == 'S') return write_socket_address(out, lower, flags, bytes, order);
    if (form[1] == '4' && bytes.size() >= 4) {
        write_ipv4(out, bytes, lower, is_reversed(flags.substr(0, 1), order));
        return true;
    }
    if (form[1] != '6' || bytes.size() < 16) return false;
    if (!lower && flags.starts_with('c')) {
        write_short_ipv6(out, bytes);
    } else {
        write_full_ipv6(out, bytes, !lower);
    }
    return true;
}

bool write_uuid(TextBuffer& out, std::string_view form, Bytes bytes) {
    if (bytes.size() < 16) return false;
    const char flag = form.size() > 1 ? form[1] : 'b';
    const std::size_t start = out.size();
    std::size_t offset = 0;
    for (const std::size_t size : {4U, 2U, 2U, 2U, 6U}) {
        if (offset != 0) out.push('-');
        if ((flag == 'l' || flag == 'L') && offset < 8) {
            out.hex(load(&bytes[offset], size, ByteOrder::Little), static_cast<unsigned>(2 * size));
        } else {
            out.hex_bytes(bytes.subspan(offset, size), "");
        }
        offset += size;
    }
    if (flag == 'B' || flag == 'L') {
        for (char& c : out.since(start)) c = c >= 'a' ? static_cast<char>(c - ' ') : c;
    }
    return true;
}

}  // namespace traceevt
