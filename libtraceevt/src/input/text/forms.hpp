// A form says how one printer lays out one event. It is literal text, with these in it:
//
//     {key:c}   a value, read by the converter `c`; see forms.cpp
//     ~         any number of blanks
//     *         at the end: more values, as `key=value`
#pragma once

#include "input/text/values.hpp"

namespace traceevt::text {

/// An event as it was printed. Its views point into the text.
struct Body {
    std::string_view text;
    std::vector<Value> values;
    std::array<std::uint64_t, 6> registers{};
    /// The names in a stack or call chain, and the addresses of the second.
    std::vector<std::string_view> frames;
    std::vector<std::uint64_t> addresses;
    /// The lines of a stack, after its first.
    std::vector<std::string_view> lines;

    /// In place, since a copy of what was just written in parts would stall.
    [[gnu::always_inline]] Value& add(std::string_view key, Shape shape, std::string_view printed = {},
                                      std::uint64_t number = 0) {
        Value& value = values.emplace_back();
        value.key = key;
        value.text = printed;
        value.number = number;
        value.shape = shape;
        return value;
    }
};

class Form {
public:
    /// The pattern must outlive it.
    explicit Form(std::string_view pattern);

    /// Adds the values and gives true, if the whole text has this form.
    bool read(std::string_view text, Body& body) const;

private:
    struct Item {
        std::string_view literal;
        /// What follows the literal: a converter, `~`, `*`, or NUL for the end.
        char action = '\0';
        std::string_view key;
    };

    bool read_from(std::size_t index, Scanner in, Body& body) const;
    bool read_words(std::size_t index, Scanner in, Body& body) const;

    std::vector<Item> items_;
};

/// `vfs_read` from `vfs_read+0x0/0x20 [module]`, `vfs_read (0xffff…)` and the like.
std::string_view function_in(std::string_view text);

}  // namespace traceevt::text
