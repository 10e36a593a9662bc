// A row for each frame of a sample's call chain, or of a stack event.
#include "columns/event_rows.hpp"

namespace traceevt {
namespace {

class CallChainRows final : public EventRows {
public:
    CallChainRows(TableBuilder& table, TableContext& context)
        : table_(&table), context_(&context), heading_(table, context, true) {
        heading_.offer_period(table);
        chain_ = table.offer("chain", kIntegerColumn<std::uint64_t>);
        depth_ = table.offer("depth", kIntegerColumn<std::uint32_t>);
        address_ = table.offer("address", kIntegerColumn<std::uint64_t>);
        symbol_ = table.offer("symbol", kTextColumn);
        file_ = table.offer("code_file", kTextColumn);
        file_offset_ = table.offer("file_offset", kIntegerColumn<std::uint64_t>);
    }

    void add(EventList events) override {
        for (const Event* event : events) add_chains(*event);
        heading_.add_rows(owners_);
        table_->end_rows(owners_.size());
        owners_.clear();
    }

private:
    void add_chains(const Event& event) {
        if (event.type() == nullptr) return;
        Columns& columns = context_->columns.of(*event.type(), event.file(), event.instance());
        add_chain(event, columns, event.call_chain(), event.frame_keys());
        for (const Column& column : columns.list()) {
            if (!column.is_stack()) continue;
            const Numbers frames = columns.frames_of(column, event.payload());
            add_chain(event, columns, column.holds_names ? Numbers{} : frames, frames);
        }
    }

    /// `addresses` is empty if they are not known.
    void add_chain(const Event& event, Columns& columns, Numbers addresses, Numbers frames) {
        if (frames.empty()) return;
        for (std::size_t depth = 0; depth < frames.size(); ++depth) {
            owners_.push_back(&event);
            if (chain_ != nullptr) chain_->number(chain_count_);
            if (depth_ != nullptr) depth_->number(depth);
            if (address_ != nullptr)
                address_->number_or_null(addresses.empty() ? std::nullopt : std::optional{addresses[depth]});
            if (file_ != nullptr || file_offset_ != nullptr)
                add_place(columns.environment().catalog().code_place(frames[depth]));
            if (symbol_ != nullptr) {
                symbol_->written_text(
                    [&](TextBuffer& text) { columns.write_symbol(text, Columns::call_chain(), frames[depth]); });
            }
        }
        ++chain_count_;
    }

    void add_place(const std::optional<CodePlace>& place) {
        if (file_ != nullptr) file_->written_text([&](TextBuffer& text) { text.append(place ? place->file : ""); });
        if (file_offset_ != nullptr) file_offset_->number_or_null(place ? std::optional{place->offset} : std::nullopt);
    }

    TableBuilder* table_;
    TableContext* context_;
    EventHeading heading_;
    ArrayBuilder* chain_ = nullptr;
    ArrayBuilder* depth_ = nullptr;
    ArrayBuilder* address_ = nullptr;
    ArrayBuilder* symbol_ = nullptr;
    ArrayBuilder* file_ = nullptr;
    ArrayBuilder* file_offset_ = nullptr;
    std::uint64_t chain_count_ = 0;
    /// The event of each row that still lacks its heading.
    std::vector<const Event*> owners_;
};

}  // namespace

std::unique_ptr<EventRows> make_call_chain_rows(TableBuilder& table, TableContext& context) {
    return std::make_unique<CallChainRows>(table, context);
}

}  // namespace traceevt
