#include "input/boot.hpp"

#include "catalog/parts.hpp"

namespace traceevt {

std::optional<EarlierBoot> earlier_boot_of(const Capture& capture, const Instance& instance) {
    if (EarlierBoot::is_current(instance.last_boot_info)) return std::nullopt;
    const SymbolTable& symbols = *capture.catalog.parts().symbols;
    const std::optional<std::uint64_t> text = symbols.mark("_text");
    return EarlierBoot{instance.last_boot_info, capture.modules ? capture.modules() : "",
                       text ? text : symbols.mark("_stext")};
}

}  // namespace traceevt
