/// @file
/// A trace as batches of typed columns, in Arrow's layout. docs/python.md lists the columns.
#pragma once

#include <traceevt/arrow_abi.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// What a column holds.
struct ColumnType {
    /// What one value is.
    enum class Kind : std::uint8_t {
        Integer,  ///< In this host's byte order.
        Text,     ///< Valid UTF-8.
        Bytes,    ///< Any.
    };

    Kind kind = Kind::Integer;  ///< What one value is.
    std::uint8_t width = 1;     ///< An integer's bytes.
    bool is_signed = false;     ///< Whether an integer has a sign.
    bool is_list = false;       ///< Whether each row is a list of such values.

    /// Whether all members are equal.
    bool operator==(const ColumnType&) const = default;
};

/// One column of a batch. Its views are valid as long as it, or any copy of it, is.
struct TRACEEVT_API TableColumn {
    std::string name;                               ///< No other column of its table has it.
    ColumnType type;                                ///< The same in every batch.
    std::size_t rows = 0;                           ///< How many it has.
    std::size_t null_count = 0;                     ///< Those whose value the file does not hold.
    Bytes validity;                                 ///< A bit for each row, 0 if it is null. Empty if none is.
    std::span<const std::uint32_t> offsets;         ///< Where each text, bytes or list starts, and the last one ends.
    Bytes values;                                   ///< Those of all rows, one after another. A list has none.
    std::shared_ptr<const TableColumn> items;       ///< The elements of all lists, which `offsets` counts.
    std::shared_ptr<const TableColumn> dictionary;  ///< If it is set, the integers are rows of this, in every batch.
    std::shared_ptr<const void> memory;             ///< What the views point into.

    /// Whether the file does not hold that row's value. It then reads as 0, or as empty.
    [[nodiscard]] bool is_null(std::size_t row) const {
        return !validity.empty() && (validity[row / 8] & std::byte{1} << row % 8) == std::byte{0};
    }
    /// All rows. Throws Error unless they are integers of exactly this size and sign.
    template <std::integral T>
    [[nodiscard]] std::span<const T> integers() const {
        require({ColumnType::Kind::Integer, sizeof(T), std::is_signed_v<T>});
        return {reinterpret_cast<const T*>(values.data()), rows};
    }
    /// One row of text or bytes, or the word that it stands for. Throws Error for any other column.
    [[nodiscard]] std::string_view text(std::size_t row) const;

private:
    void require(ColumnType wanted) const;
};

/// Some rows of one table, in their order. It needs neither its reader nor the trace, and copies share the rows.
struct TRACEEVT_API TableBatch {
    std::size_t table = 0;             ///< Its request's place among those that the reader was given.
    std::size_t rows = 0;              ///< How many each column has.
    std::vector<TableColumn> columns;  ///< In the table's order.

    /// Throws Error, with the nearest name, if there is no such column.
    [[nodiscard]] const TableColumn& operator[](std::string_view name) const;
};

/// One table that is to be read.
struct TableRequest {
    /// What it has a row for.
    enum class Rows : std::uint8_t {
        Events,      ///< Each event.
        CallChains,  ///< Each frame of a sample's call chain, or of a stack event.
        SubBuffers,  ///< Each sub-buffer and each record in it, as `dump_subbuffers` lists them.
        Spans,       ///< Each span.
    };

    /// Only events of this type, and with `Rows::Events` a column for each of its fields. Of merged files, the types
    /// of that name in all of them. Null means all events, with their names in place of their fields.
    const EventType* type = nullptr;
    /// Picks and orders columns, and saves the work for the others. Nothing means all.
    std::optional<std::vector<std::string>> columns = {};
    /// What it has a row for. `SubBuffers` and `Spans` take no `type`, and cannot share their pass with another table.
    Rows rows = Rows::Events;
    /// For `Rows::Spans`.
    SpanQuery spans = {};
};

namespace detail {
class TablePass;
}

/// One pass over a trace that fills any number of tables. It is for one thread at a time, and keeps the trace open.
class TRACEEVT_API TableReader {
public:
    /// The rows of a batch, unless the caller asks otherwise.
    static constexpr std::size_t kBatchSize = 131072;

    /// Reads no record yet. Throws Error for a column or a selection that the trace cannot have. A batch of events
    /// has at most `batch_size` rows. One of call chains or sub-buffers can have more, since those are kept whole.
    TableReader(const Trace& trace, std::vector<TableRequest> tables, Selection selection = {},
                std::size_t batch_size = kBatchSize);
    /// A pass can be moved, but not copied.
    TableReader(TableReader&& other) noexcept;
    /// Ends this pass, and takes over the other.
    TableReader& operator=(TableReader&& other) noexcept;
    TableReader(const TableReader&) = delete;
    TableReader& operator=(const TableReader&) = delete;
    ~TableReader();

    /// How many tables it fills.
    [[nodiscard]] std::size_t table_count() const noexcept;
    /// A batch with no rows, which tells a table's columns and their types.
    [[nodiscard]] TableBatch layout(std::size_t table = 0) const;
    /// The next batch of whichever table has one, and nothing at the end. No batch is empty. Damage that has no handler
    /// is thrown after all intact rows.
    [[nodiscard]] std::optional<TableBatch> next();

private:
    std::unique_ptr<detail::TablePass> pass_;
};

/// The type of a batch. Whoever gets one of Arrow's structs must call its `release`, from any thread.
[[nodiscard]] TRACEEVT_API ArrowSchema to_arrow_schema(const TableBatch& batch);
/// The rows of a batch, which are shared and not copied.
[[nodiscard]] TRACEEVT_API ArrowArray to_arrow_array(const TableBatch& batch);
/// The batches that `next` gives, each with the columns of `layout`. What it throws becomes the stream's error.
[[nodiscard]] TRACEEVT_API ArrowArrayStream to_arrow_stream(TableBatch layout,
                                                            std::function<std::optional<TableBatch>()> next);
/// The batches of a reader. Throws Error unless it fills exactly one table.
[[nodiscard]] TRACEEVT_API ArrowArrayStream to_arrow_stream(TableReader reader);

}  // namespace traceevt
