#include "report/call_depth.hpp"

namespace traceevt {

std::uint32_t NameNumbers::number_of(std::string_view name) {
    const std::scoped_lock lock{mutex_};
    return numbers_.try_emplace(name, numbers_.size() + 1).first->second;
}

std::uint32_t AddressNumbers::look_up(std::uint64_t address) {
    const std::optional<Symbol> symbol = environment_->symbol(address);
    return numbers_.add(symbol ? names_->number_of(symbol->name) : NameNumbers::kNone, address);
}

bool AddressNumbers::prepare(std::span<Record> records, const ReportSetup::File& file) {
    const Slice function = file.function;
    const Slice parent = file.parent;
    const std::uint32_t least_size = std::max(function.end(), parent.end());
    const ByteOrder order = environment_->abi().order;
    bool has_any = false;
    for (Record& record : records) {
        if (file.role_of(record.type) != ReportSetup::File::Role::Function || record.size < least_size) continue;
        record.annotate(
            CallNames{number_of(function.read(record.data, order)), number_of(parent.read(record.data, order))});
        record.set(Record::Pending);
        has_any = true;
    }
    return has_any;
}

}  // namespace traceevt
