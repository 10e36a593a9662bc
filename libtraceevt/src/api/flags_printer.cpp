#include <traceevt/common_fields.hpp>
#include <traceevt/printer.hpp>

#include "report/flags.hpp"

namespace traceevt {

struct FlagsPrinter::Columns : FlagColumns {
    using FlagColumns::FlagColumns;
};

FlagsPrinter::FlagsPrinter(const Catalog& catalog, Style style)
    : columns_(std::make_shared<const Columns>(catalog, style == Style::Kernel)) {}

std::string FlagsPrinter::text(Bytes payload) const {
    if (payload.size() < common::kSize) return "?";
    std::array<char, FlagColumns::kRoom> letters;
    return {letters.data(), columns_->write(letters.data(), payload)};
}

}  // namespace traceevt
