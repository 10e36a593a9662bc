#include "stream/sample_payload.hpp"

#include "base/text_buffer.hpp"
#include "schema/sample_fields.hpp"

namespace traceevt {

const SamplePayloads::Place& SamplePayloads::place_of(std::uint64_t key, const perf::AddressSpace& kernel) {
    if (const Place* known = recent_.find(key)) return *known;
    // perf has the same name for code that is in no map, and counts its offsets from address 0.
    Place place{.file = "[unknown]", .offset = code_key::is_nowhere(key) ? key - code_key::kNowhere : key};
    if (const std::optional<Symbol> symbol = capture_->catalog.symbol(key))
        place.function = symbol->name.substr(0, limits::kFunctionName);
    if (const std::optional<CodePlace> own = capture_->catalog.code_place(key)) {
        place.file = own->file.substr(0, limits::kFunctionName);
        place.offset = own->offset;
    } else if (const perf::Mapping* mapping = kernel.find(key)) {
        place.file = mapping->file->origin().path;
        place.offset = mapping->offset_of(key);
    }
    return recent_.add(place, key);
}

void SamplePayloads::add_text(std::uint32_t field, std::optional<std::string_view> text) {
    // A text that would lie outside the record is unknown.
    const std::size_t location = text ? (text->size() + 1) << 16 | size_ : UINT32_MAX;
    store(&bytes_[field], static_cast<std::uint32_t>(location), capture_->perf->order);
    if (!text) return;
    *write_text(&bytes_[size_], *text) = '\0';
    size_ += text->size() + 1;
}

Bytes SamplePayloads::of(const perf::Item& item, const perf::AddressSpace& kernel) {
    using namespace sample_fields;
    const PerfFile& file = *capture_->perf;
    const perf::Fields& fields = item.fields;
    bytes_.resize(kSize + 3 * (limits::kFunctionName + 1));
    store(bytes_.data(), fields.event->made_type->id(), file.order);
    store(&bytes_[4], fields.tid, file.order);
    store(&bytes_[kPeriod], fields.period.value_or(0), file.order);
    store(&bytes_[kIp], fields.ip, file.order);
    store(&bytes_[kAddress], fields.address, file.order);
    size_ = kShortSize;
    if (file.code && (fields.event->sample_type & perf::Ip) != 0) {
        size_ = kSize;
        if (!with_names_) return std::as_bytes(std::span{bytes_}.first(size_));
        const Place& place = place_of(item.ip_key, kernel);
        const bool is_branch = fields.event->is_branch;
        store(&bytes_[kIp + kKeyDistance], item.ip_key, file.order);
        store(&bytes_[kAddress + kKeyDistance], is_branch ? item.address_key : 0, file.order);
        store(&bytes_[kFileOffset], place.offset, file.order);
        add_text(kFunction, place.function);
        add_text(kFile, place.file);
        add_text(kToFunction, is_branch ? place_of(item.address_key, kernel).function : std::nullopt);
    }
    return std::as_bytes(std::span{bytes_}.first(size_));
}

}  // namespace traceevt
