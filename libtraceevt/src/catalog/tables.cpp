// A Catalog's tables as a whole.
#include <fmt/core.h>

#include "base/text_buffer.hpp"
#include "catalog/parts.hpp"

namespace traceevt {

std::string_view Catalog::task_names_text() const {
    return parts_->tasks->text();
}

std::string_view Catalog::strings_text() const {
    return parts_->strings->text();
}

std::vector<std::string_view> Catalog::btf_files() const {
    std::vector<std::string_view> files;
    for (const auto& btf : *parts_->btf) files.emplace_back(btf->bytes());
    return files;
}

std::string Catalog::symbols_listing() const {
    const SymbolTable& symbols = *parts_->symbols;
    TextBuffer out;
    for (std::size_t i = 0; i < symbols.size(); ++i) {
        const Symbol symbol = symbols[i];
        out.hex(symbol.address, 16);
        out.push(' ');
        out.append(symbol.name);
        out.append(symbol.module.empty() ? "\n" : fmt::format(" [{}]\n", symbol.module));
    }
    return std::string{out.view()};
}

std::string Catalog::strings_listing() const {
    std::string text;
    for (const auto& [address, entry] : parts_->strings->entries()) {
        const std::string_view escaped = entry.escaped;
        text += fmt::format("{:016x} {}\n", address,
                            escaped.substr(0, escaped.size() - (escaped.ends_with("\\n") ? 2 : 0)));
    }
    return text;
}

}  // namespace traceevt
