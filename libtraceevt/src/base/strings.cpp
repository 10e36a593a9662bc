#include "base/strings.hpp"

#include <boost/algorithm/hex.hpp>

#include <algorithm>
#include <numeric>

namespace traceevt {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

/// Whether it is the start of the name, or whole words inside it: `switch` in `sched_switch`, not `end` in
/// `big-endian`.
bool is_part_of(std::string_view part, std::string_view name) {
    const auto ends_word = [&](std::size_t at) { return at == name.size() || !is_letter(name[at]); };
    for (std::size_t at = name.find(part); at != std::string_view::npos; at = name.find(part, at + 1)) {
        if (at == 0 || (ends_word(at - 1) && ends_word(at + part.size()))) return true;
    }
    return false;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::string in_hex(std::string_view bytes) {
    std::string digits;
    boost::algorithm::hex_lower(bytes, std::back_inserter(digits));
    return digits;
}

std::string lower_case(std::string_view text) {
    std::string lower{text};
    for (char& c : lower) c = is_letter(c) ? static_cast<char>(c | ' ') : c;
    return lower;
}

std::string without_carriage_returns(std::string text) {
    std::size_t kept = text.find("\r\n");
    if (kept == std::string::npos) return text;
    for (std::size_t i = kept; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i];
    }
    text.resize(kept);
    return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        if (const std::string_view part = trimmed(take_until(text, separator)); !part.empty()) parts.push_back(part);
    }
    return parts;
}

std::optional<std::uint64_t> parse_c_integer(std::string_view text) {
    const bool negative = take_prefix(text, "-");
    if (!negative) take_prefix(text, "+");
    int base = text.starts_with('0') ? 8 : 10;
    if (take_prefix(text, "0x") || take_prefix(text, "0X")) base = 16;
    if (base != 16 && (take_prefix(text, "0b") || take_prefix(text, "0B"))) base = 2;
    const auto value = parse_integer<std::uint64_t>(text, base);
    return value && negative ? std::optional{0 - *value} : value;
}

std::string suggestion(std::string_view wanted, const std::vector<std::string_view>& candidates) {
    constexpr std::size_t kLettersCompared = 64;
    const std::string lower = lower_case(wanted.substr(0, kLettersCompared));
    std::string_view best;
    std::size_t best_cost = SIZE_MAX;
    for (const std::string_view candidate : candidates) {
        const std::string other = lower_case(candidate.substr(0, kLettersCompared));
        // Swapped letters, and a name with a part left off, are likelier slips than the same number of wrong letters.
        const std::size_t distance = edit_distance(lower, other);
        const bool is_part = lower.size() >= 3 && is_part_of(lower, other);
        const bool is_shuffled = std::ranges::is_permutation(lower, other);
        const std::size_t cost = distance * (is_part || is_shuffled ? 1 : 4);
        const bool is_near = is_part || is_shuffled || distance <= (lower.size() + 1) / 3;
        if (is_near && cost < best_cost) {
            best = candidate;
            best_cost = cost;
        }
    }
    return best.empty() ? "" : "; did you mean '" + std::string{best} + "'?";
}

}  // namespace traceevt
