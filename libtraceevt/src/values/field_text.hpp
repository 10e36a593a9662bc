// One field as a key: spelt as `report` prints it, so that `vec` reads RCU and `dev` reads 254,16.
#pragma once

#include "stream/environments.hpp"
#include "values/columns.hpp"

namespace traceevt {

/// Equal for equal values. Nothing if the record does not hold one.
std::optional<std::uint64_t> key_of_field(const Field& field, Bytes payload);

/// For one thread, and valid as long as the Environment.
class FieldText {
public:
    /// The type must have the field.
    FieldText(Environment& environment, const EventType& type, std::string_view field);

    [[nodiscard]] Columns& columns() { return columns_; }
    [[nodiscard]] const Column& column() const { return *column_; }
    /// Whether the print format has words for its values.
    [[nodiscard]] bool has_words() const { return has_words_; }
    /// Records of this type that have the same key have the same text. It is much cheaper than that.
    [[nodiscard]] std::uint64_t key_of(Bytes payload) const;
    /// `?` if the record does not hold it.
    void write(TextBuffer& out, Bytes payload);
    std::string text_of(Bytes payload);

private:
    struct Writer;

    void take_pieces();
    void write_number(TextBuffer& out, Bytes payload, std::uint64_t value);

    Columns columns_;
    const Column* column_;
    /// The field, and any other that decides which words it has.
    std::vector<const Field*> read_fields_;
    std::optional<Program> program_;
    /// Those of the program that show the field. None if it shows as a plain value.
    std::vector<Piece> pieces_;
    bool has_words_ = false;
    Context context_;
};

/// The field of one name, in whichever types of the first capture have it.
class FieldTexts {
public:
    FieldTexts(const Plan& plan, Environments& environments, std::string field)
        : catalog_(&plan.captures[0]->catalog), environments_(&environments), field_(std::move(field)) {}

    /// Null if the type lacks it.
    [[gnu::always_inline]] FieldText* of(std::uint32_t boot, std::uint16_t type) {
        FieldText* const* known = cache_.find(type, boot + 1);
        return known != nullptr ? *known : add(boot, type);
    }

private:
    FieldText* add(std::uint32_t boot, std::uint16_t id);

    const Catalog* catalog_;
    Environments* environments_;
    std::string field_;
    std::map<std::pair<std::uint32_t, std::uint16_t>, FieldText> made_;
    Cache<FieldText*> cache_;
};

}  // namespace traceevt
