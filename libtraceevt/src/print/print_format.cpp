#include "print/print_format.hpp"

#include "print/helpers.hpp"

namespace traceevt {

PrintFormat::PrintFormat(Environment& environment, const EventType& type, std::string_view text)
    : builder_(std::make_unique<Builder>(environment.abi())) {
    const std::vector<Token> tokens = tokenize(text, environment.abi());
    Parser parser = make_parser(environment, type, *builder_);
    Nodes arguments;
    for (const Tokens argument : split_arguments(tokens)) arguments.push_back(parser.parse(argument));
    if (arguments.empty()) {
        fault_ = "there is no print format";
    } else if (arguments[0]->op != Op::String) {
        fault_ = "the print format does not start with a string";
        if (arguments[0]->is_unknown()) fault_ += ": " + arguments[0]->text;
    } else {
        pieces_ = bind_arguments(*builder_, *arguments[0], std::span{arguments}.subspan(1));
        const std::string_view invalid = pieces_.back().conversion.text;
        if (!invalid.empty()) fault_ = "the kernel ends the text at '" + std::string{invalid} + "'";
    }
}

std::vector<std::string> PrintFormat::unknowns() const {
    std::vector<std::string> unknowns;
    if (!fault_.empty()) unknowns.push_back(fault_);
    for (const Piece& piece : pieces_) {
        for (const Node* node : {piece.width, piece.precision, piece.value}) {
            if (node != nullptr) collect_unknowns(*node, unknowns);
        }
    }
    return unknowns;
}

std::vector<std::string> argument_sources(std::string_view print_format, Abi abi) {
    const std::vector<Token> tokens = tokenize(print_format, abi);
    std::vector<std::string> sources;
    for (const Tokens argument : split_arguments(tokens)) sources.emplace_back(source_of(argument));
    return sources;
}

}  // namespace traceevt
