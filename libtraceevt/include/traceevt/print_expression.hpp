/// @file
/// The arguments of a print format, for a program that wants to know what they are made of.
#pragma once

#include <traceevt/field.hpp>
#include <vector>

namespace traceevt {

/// A C expression as a tree, with its constants worked out.
struct PrintExpression {
    /// What is at its root.
    enum class Kind : std::uint8_t {
        Unknown,   ///< A statement, or what could not be understood.
        Number,    ///< `value`.
        Text,      ///< A string constant.
        Field,     ///< `field`.
        Cast,      ///< To the type in `text`. It may be one that C makes by itself.
        Operator,  ///< `text`, on one operand or two. That of a conditional is `?`, on three.
        List,      ///< What stands in braces, such as a row of a table of names.
        Call,      ///< Of the function or macro in `text`, such as `__print_flags`.
    };

    Kind kind = Kind::Unknown;               ///< What is at its root.
    std::string text;                        ///< See Kind.
    std::uint64_t value = 0;                 ///< Extended to 64 bits as its type says.
    const traceevt::Field* field = nullptr;  ///< One of the event type's.
    std::vector<PrintExpression> operands;   ///< In their order.
};

}  // namespace traceevt
