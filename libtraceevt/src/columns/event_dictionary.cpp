#include "columns/event_dictionary.hpp"

#include "columns/finished_columns.hpp"

namespace traceevt {

EventDictionary::EventDictionary(const std::vector<const Capture*>& captures) : rows_(captures.size()) {
    struct TypeInFile {
        const EventType* type;
        std::size_t file;

        [[nodiscard]] auto key() const { return std::tie(type->name(), type->system()); }
    };
    std::vector<TypeInFile> types;
    for (std::size_t file = 0; file < captures.size(); ++file) {
        const Catalog& catalog = captures[file]->catalog;
        for (const EventType* type : catalog.event_types()) {
            if (catalog.find(type->id()) != type) continue;
            types.push_back({type, file});
            if (type->id() >= rows_[file].size()) rows_[file].resize(type->id() + 1U);
        }
    }
    std::ranges::sort(types, {}, &TypeInFile::key);

    ArrayBuilder words{"", kTextColumn};
    for (auto first = types.begin(); first != types.end();) {
        const std::string& name = first->type->name();
        const auto end = std::find_if(first, types.end(), [&](TypeInFile each) { return each.type->name() != name; });
        const bool is_shared = first->key() != end[-1].key();
        for (auto each = first; each != end; ++each) {
            if (each == first || each->key() != each[-1].key())
                words.text(is_shared ? each->type->system() + '/' + name : name);
            rows_[each->file][each->type->id()] = static_cast<std::uint32_t>(words.rows() - 1);
        }
        first = end;
    }
    words_ = std::make_shared<TableColumn>(finish_columns(std::array{&words}).front());
}

}  // namespace traceevt
