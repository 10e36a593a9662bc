// Hands batches to a consumer of Arrow's C interfaces, who may release them from any thread.
#include <array>
#include <bit>
#include <cerrno>
#include <deque>
#include <traceevt/table.hpp>
#include <traceevt/text.hpp>

namespace traceevt {
namespace {

/// What stands behind one struct. A consumer may move a child out, so each has an owner of its own.
template <class Struct>
struct ArrowOwner {
    ArrowOwner() = default;
    ArrowOwner(const ArrowOwner&) = delete;
    ArrowOwner& operator=(const ArrowOwner&) = delete;
    ~ArrowOwner() {
        for (Struct& child : children) {
            if (child.release != nullptr) child.release(&child);
        }
        if (dictionary.release != nullptr) dictionary.release(&dictionary);
    }

    void adopt(const Struct& child) { pointers.push_back(&children.emplace_back(child)); }

    static Struct hand_over(std::unique_ptr<ArrowOwner> owner, Struct made) {
        made.n_children = std::ssize(owner->pointers);
        made.children = owner->pointers.data();
        made.dictionary = owner->dictionary.release != nullptr ? &owner->dictionary : nullptr;
        made.private_data = owner.release();
        made.release = [](Struct* self) {
            delete static_cast<ArrowOwner*>(self->private_data);
            self->release = nullptr;
        };
        return made;
    }

    std::deque<Struct> children;
    std::vector<Struct*> pointers;
    Struct dictionary{};
    std::string name;
    std::array<const void*, 3> buffers{};
    std::shared_ptr<const void> memory;
};

using SchemaOwner = ArrowOwner<ArrowSchema>;
using ArrayOwner = ArrowOwner<ArrowArray>;

const char* arrow_format(ColumnType type) {
    static constexpr std::array kIntegers{"C", "c", "S", "s", "I", "i", "L", "l"};
    if (type.is_list) return "+l";
    if (type.kind != ColumnType::Kind::Integer) return type.kind == ColumnType::Kind::Text ? "u" : "z";
    return kIntegers.at(2 * static_cast<std::size_t>(std::countr_zero(type.width)) + (type.is_signed ? 1 : 0));
}

ArrowSchema column_schema(const TableColumn& column) {
    auto owner = std::make_unique<SchemaOwner>();
    owner->name = column.name;
    if (column.items) owner->adopt(column_schema(*column.items));
    if (column.dictionary) owner->dictionary = column_schema(*column.dictionary);
    const ArrowSchema schema{
        .format = arrow_format(column.type), .name = owner->name.c_str(), .flags = ARROW_FLAG_NULLABLE};
    return SchemaOwner::hand_over(std::move(owner), schema);
}

ArrowArray column_array(const TableColumn& column) {
    auto owner = std::make_unique<ArrayOwner>();
    owner->memory = column.memory;
    if (!column.validity.empty()) owner->buffers[0] = column.validity.data();
    std::size_t buffers = 1;
    if (!column.offsets.empty()) owner->buffers.at(buffers++) = column.offsets.data();
    if (column.items) {
        owner->adopt(column_array(*column.items));
    } else {
        owner->buffers.at(buffers++) = column.values.data();
    }
    if (column.dictionary) owner->dictionary = column_array(*column.dictionary);
    const ArrowArray array{.length = static_cast<std::int64_t>(column.rows),
                           .null_count = static_cast<std::int64_t>(column.null_count),
                           .n_buffers = static_cast<std::int64_t>(buffers),
                           .buffers = owner->buffers.data()};
    return ArrayOwner::hand_over(std::move(owner), array);
}

struct ArrowStreamState {
    static ArrowStreamState& of(ArrowArrayStream* stream) {
        return *static_cast<ArrowStreamState*>(stream->private_data);
    }

    /// No exception may reach a consumer.
    template <class Work>
    // NOLINTNEXTLINE(bugprone-exception-escape): better to end than to unwind through C.
    int serve(Work work) noexcept {
        try {
            work(*this);
            return 0;
        } catch (const std::bad_alloc&) {
            error = "out of memory";
            return ENOMEM;
        } catch (const std::exception& failure) {
            error = valid_utf8(failure.what());
            return EIO;
        }
    }

    TableBatch layout;
    std::function<std::optional<TableBatch>()> next;
    std::string error;
};

int get_stream_schema(ArrowArrayStream* stream, ArrowSchema* out) {
    return ArrowStreamState::of(stream).serve([&](ArrowStreamState& state) { *out = to_arrow_schema(state.layout); });
}

int get_stream_batch(ArrowArrayStream* stream, ArrowArray* out) {
    return ArrowStreamState::of(stream).serve([&](ArrowStreamState& state) {
        const std::optional<TableBatch> batch = state.next();
        *out = batch ? to_arrow_array(*batch) : ArrowArray{};
    });
}

}  // namespace

ArrowSchema to_arrow_schema(const TableBatch& batch) {
    auto owner = std::make_unique<SchemaOwner>();
    for (const TableColumn& column : batch.columns) owner->adopt(column_schema(column));
    return SchemaOwner::hand_over(std::move(owner), {.format = "+s", .name = ""});
}

ArrowArray to_arrow_array(const TableBatch& batch) {
    auto owner = std::make_unique<ArrayOwner>();
    for (const TableColumn& column : batch.columns) owner->adopt(column_array(column));
    const ArrowArray array{
        .length = static_cast<std::int64_t>(batch.rows), .n_buffers = 1, .buffers = owner->buffers.data()};
    return ArrayOwner::hand_over(std::move(owner), array);
}

ArrowArrayStream to_arrow_stream(TableBatch layout, std::function<std::optional<TableBatch>()> next) {
    return {
        .get_schema = get_stream_schema,
        .get_next = get_stream_batch,
        .get_last_error = [](ArrowArrayStream* self) { return ArrowStreamState::of(self).error.c_str(); },
        .release =
            [](ArrowArrayStream* self) {
                delete &ArrowStreamState::of(self);
                self->release = nullptr;
            },
        .private_data = new ArrowStreamState{std::move(layout), std::move(next), {}},
    };
}

ArrowArrayStream to_arrow_stream(TableReader reader) {
    if (reader.table_count() != 1) throw Error("an Arrow stream holds one table");
    const auto shared = std::make_shared<TableReader>(std::move(reader));
    return to_arrow_stream(shared->layout(), [shared] { return shared->next(); });
}

}  // namespace traceevt
