// What the table-driven tests share.
#pragma once

#include <gtest/gtest.h>

#include "support/sample_event.hpp"

namespace traceevt::testing {

inline std::string abi_text(Abi abi) {
    return fmt::format("{}-bit {}-endian", 8 * abi.long_size, abi.order == ByteOrder::Big ? "big" : "little");
}

/// The text of the sample record under this print format.
inline std::string printed(std::string_view print, Abi abi = kLittle64, Style style = Style::Kernel) {
    return std::string{Printer{sample_catalog(abi, print), style}.text(as_bytes(sample_record(abi)))};
}

struct PrintCase {
    std::string_view print;
    std::string_view text;
};

/// In the print formats, `$` is short for `REC->`.
inline std::string with_rec(std::string_view print) {
    std::string whole;
    for (const char c : print) whole += c == '$' ? "REC->" : std::string{c};
    return whole;
}

inline void expect_texts(std::initializer_list<PrintCase> cases, std::span<const Abi> abis = kAllAbis,
                         Style style = Style::Kernel) {
    for (const Abi abi : abis) {
        for (const auto& [print, text] : cases) {
            EXPECT_EQ(printed(with_rec(print), abi, style), text) << print << ", " << abi_text(abi);
        }
    }
}

/// Succeeds if `action` throws an Error whose message has `part` in it.
inline ::testing::AssertionResult refuses(const std::function<void()>& action, std::string_view part) {
    try {
        action();
    } catch (const Error& error) {
        if (std::string_view{error.what()}.find(part) != std::string_view::npos) return ::testing::AssertionSuccess();
        return ::testing::AssertionFailure() << "the message is: " << error.what();
    }
    return ::testing::AssertionFailure() << "nothing was thrown";
}

inline std::string repeated(std::string_view text, std::size_t count) {
    std::string whole;
    while (count-- > 0) whole += text;
    return whole;
}

}  // namespace traceevt::testing
