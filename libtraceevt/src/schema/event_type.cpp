#include <fmt/core.h>

#include <algorithm>
#include <traceevt/event_type.hpp>

#include "base/lazy.hpp"
#include "base/limits.hpp"
#include "base/strings.hpp"
#include "schema/field_line.hpp"

namespace traceevt {

/// What follows a format's name and id.
struct FormatBody {
    std::vector<Field> fields;
    std::size_t common_count = 0;
    std::uint32_t minimum_size = 0;
    std::string_view print_format;
    std::string fault;
};

namespace {

/// The bytes that a record must have for this field. Stacks declare 8 frames, but hold as many as there were.
std::uint32_t end_of(const Field& field, std::string_view system) {
    const bool frames = system == "ftrace" && field.name == "caller";
    return frames || field.size == 0 ? 0 : field.offset + field.size;
}

FormatBody parse_body(const EventType& type, Abi abi) {
    FormatBody parsed;
    std::string_view rest = type.text();
    rest.remove_prefix(rest.find("ID:"));
    take_until(rest, '\n');
    while (!(rest = trimmed(rest)).empty()) {
        if (take_prefix(rest, "print fmt:")) {
            parsed.print_format = trimmed(rest);
            break;
        }
        const std::string_view line = trimmed(take_until(rest, '\n'));
        if (line == "format:") continue;
        std::optional<Field> field = is_field_line(line) ? parse_field_line(line, abi) : std::nullopt;
        if (parsed.fields.size() == limits::kFields) {
            parsed.fault = fmt::format("it has more than the limit of {} fields", limits::kFields);
        } else if (field) {
            if (type.system() == "syscalls") use_declared_type(*field, abi);
            if (type.system() == "ftrace" && type.name() == "raw_data" && field->name == "buf")
                field->kind = Field::Kind::Bytes;
            if (field->is_common() && parsed.common_count == parsed.fields.size()) ++parsed.common_count;
            parsed.minimum_size = std::max(parsed.minimum_size, end_of(*field, type.system()));
            parsed.fields.push_back(std::move(*field));
        } else if (parsed.fault.empty()) {
            parsed.fault = fmt::format("the line '{}' is not a field", line.substr(0, 100));
        }
    }
    if (parsed.fields.empty() && parsed.fault.empty()) parsed.fault = "it has no fields";
    return parsed;
}

}  // namespace

/// A kernel has thousands of formats, and a trace uses a few.
struct EventType::Details {
    Lazy<FormatBody> body;
};

EventType::EventType(std::string system, std::string text, Abi abi)
    : system_(std::move(system)), text_(std::move(text)), details_(std::make_unique<Details>()) {
    if (text_.size() > limits::kFormatSize) throw Error("the event format is larger than the limit of 1 MiB");
    std::string_view rest = text_;
    if (take_until(rest, '\n').ends_with('\r')) text_ = without_carriage_returns(std::move(text_));
    rest = text_;
    take_prefix(rest, "\xef\xbb\xbf");
    rest = trimmed(rest);
    if (take_prefix(rest, "name:")) name_ = trimmed(take_until(rest, '\n'));
    if (name_.empty()) throw Error("the event format does not start with a name");
    rest = trimmed(rest);
    const bool labelled = take_prefix(rest, "ID:");
    const auto id = parse_integer<std::uint16_t>(trimmed(take_until(rest, '\n')));
    if (!labelled || !id) throw Error(fmt::format("the format of '{}' has no valid id", name_));
    id_ = *id;
    details_->body.reset([this, abi] { return parse_body(*this, abi); });
}

EventType::~EventType() = default;

std::string_view EventType::print_format() const {
    return details_->body->print_format;
}

std::span<const Field> EventType::fields() const {
    return details_->body->fields;
}

std::span<const Field> EventType::own_fields() const {
    return fields().subspan(details_->body->common_count);
}

std::uint32_t EventType::minimum_size() const {
    return details_->body->minimum_size;
}

const std::string& EventType::fault() const {
    return details_->body->fault;
}

const Field* EventType::find_field(std::string_view name) const {
    const auto all = fields();
    const auto found = std::ranges::find(all, name, &Field::name);
    return found == all.end() ? nullptr : &*found;
}

const Field& EventType::field(std::string_view name) const {
    if (const Field* found = find_field(name)) return *found;
    std::vector<std::string_view> names;
    for (const Field& field : fields()) names.emplace_back(field.name);
    throw Error(fmt::format("{} has no field '{}'{}", name_, name, suggestion(name, names)));
}

namespace detail {

void require_fit(const EventType& type, const Field& field, bool array, std::size_t size, bool is_signed) {
    const bool wider = size > field.value_size;
    const bool fits = field.is_signed == is_signed ? size >= field.value_size : is_signed && wider;
    if (array != field.is_number() && fits && field.kind != Field::Kind::Strings) return;
    throw Error(fmt::format("{}.{} is '{}', with {} {}-bit values; it cannot be read as {}{}int{}_t", type.name(),
                            field.name, field.type, field.is_signed ? "signed" : "unsigned", field.value_size * 8,
                            array ? "a vector of " : "", is_signed ? "" : "u", size * 8));
}

void require_string(const EventType& type, const Field& field, bool array) {
    if (!field.is_number() && field.value_size == 1 && array == (field.kind == Field::Kind::Strings)) return;
    throw Error(fmt::format("{}.{} is '{}', not {}", type.name(), field.name, field.type,
                            array ? "an array of strings" : "a string"));
}

void throw_not_in_record(const EventType& type, const Field& field) {
    throw Error(fmt::format("this record does not hold {}.{}: it is too short, or of another type or trace",
                            type.name(), field.name));
}

}  // namespace detail
}  // namespace traceevt
