#include <algorithm>

#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "input/folder.hpp"
#include "input/listing.hpp"
#include "schema/header_page.hpp"

namespace traceevt {
namespace {

namespace fs = std::filesystem;

/// Where there is no header_page, a format that declares a `long` shows its size.
std::uint8_t long_size_in(const std::vector<std::pair<fs::path, std::string>>& formats) {
    for (const auto& [path, text] : formats) {
        const std::size_t field = text.find("field:unsigned long ip;");
        const std::size_t size = field == std::string::npos ? field : text.find("size:", field);
        if (size != std::string::npos) return text.substr(size).starts_with("size:4") ? 4 : 8;
    }
    return 8;
}

}  // namespace

void read_formats_folder(Capture& capture, const fs::path& folder, ByteOrder order) {
    capture.files.add(folder);
    fs::path events = folder;
    for (const char* name : {"formats", "events"}) {
        if (is_folder(folder / name)) events = folder / name;
    }
    std::vector<std::pair<fs::path, std::string>> formats;
    for (const fs::path& system : entries_of(events)) {
        for (const fs::path& event : is_folder(system) ? entries_of(system) : std::vector<fs::path>{}) {
            if (!is_file(event / "format")) continue;
            capture.damage->attempt("a format is skipped",
                                    [&] { formats.emplace_back(event, capture.files.read(event / "format")); });
        }
    }
    capture.header_page = capture.files.text_if_there(events / "header_page");
    capture.header_event = capture.files.text_if_there(events / "header_event");
    if (formats.empty() && capture.header_page.empty()) {
        throw Error(folder, std::nullopt, "there are no event formats here: events/SYSTEM/EVENT/format is missing");
    }
    const std::optional<kbuf::Layout> layout = parse_header_page(capture.header_page, order);
    capture.instances[0].layout = layout.value_or(kbuf::Layout{.order = order, .long_size = long_size_in(formats)});
    capture.catalog = Catalog{{order, capture.instances[0].layout.long_size}};
    for (auto& [path, text] : formats) {
        try {
            capture.catalog.add_format(path.parent_path().filename(), std::move(text));
        } catch (const Error& error) {
            capture.damage->add(Error{path / "format", 0, error.cause()}, "a format is skipped", Damage::Kind::Format);
        }
    }
    const fs::path top =
        events == folder && (folder / "").parent_path().filename() == "events" ? folder / ".." : folder;
    capture.catalog.set_task_names(capture.files.text_if_there(top / "saved_cmdlines"));
    capture.catalog.set_strings(capture.files.text_if_there(top / "printk_formats"));
    capture.catalog.set_symbols(with_symbol_types(capture.files.text_if_there(top / "kallsyms")));
    capture.instances[0].clock = current_clock(capture.files.text_if_there(top / "trace_clock"));
    capture.lists_clocks = !capture.instances[0].clock.empty();
}

Catalog Catalog::from_folder(const fs::path& folder, ByteOrder order) {
    Capture capture;
    read_formats_folder(capture, folder, order);
    add_blk_type(capture.catalog);
    return std::move(capture.catalog);
}

}  // namespace traceevt
