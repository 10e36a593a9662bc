#include "input/dat/metadata.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/threads.hpp"
#include "catalog/parts.hpp"
#include "input/dat/symbol_follower.hpp"
#include "schema/header_page.hpp"

namespace traceevt {
namespace dat {
namespace {

std::string read_header_file(Reader& reader, std::string_view name) {
    if (reader.name() != name) reader.fail(fmt::format("'{}' is missing", name));
    const std::uint64_t size = reader.u64();
    if (size > limits::kFormatSize) reader.fail(fmt::format("'{}' is larger than the limit of 1 MiB", name));
    return reader.bytes(size);
}

void read_system(Capture& capture, Reader& reader, const std::string& system) {
    for (std::uint32_t count = reader.count(8); count > 0; --count) {
        const std::uint64_t place = reader.place();
        const std::uint64_t size = reader.u64();
        if (size == 0) continue;  // The recorder could not read the file.
        try {
            if (size > limits::kFormatSize && size <= reader.left()) {
                reader.skip(size);
                throw Error("it is larger than the limit of 1 MiB");
            }
            capture.catalog.add_format(system, reader.bytes(size));
        } catch (const Error& error) {
            if (!error.file().empty()) throw;
            capture.damage->add(Error{capture.name, place, error.cause()}, "a format of '" + system + "' is skipped",
                                Damage::Kind::Format);
        }
    }
}

std::uint64_t table_size(Reader& reader, Id id) {
    return size_word_of(id) == 8 ? reader.u64() : reader.u32();
}

}  // namespace

std::string read_file_header(Capture& capture, Reader& reader) {
    if (reader.bytes(kMagic.size()) != kMagic) reader.fail("the tracing data does not start as it should");
    std::string version = reader.name();
    const std::uint8_t order = reader.u8();
    if (order > 1) reader.fail("the byte order is neither little nor big");
    reader.set_order(order == 0 ? ByteOrder::Little : ByteOrder::Big);
    const std::uint8_t long_size = reader.u8() == 4 ? 4 : 8;
    capture.instances[0].layout = {.order = reader.order(), .long_size = long_size, .size = reader.u32()};
    capture.catalog = Catalog{{reader.order(), long_size}};
    return version;
}

void read_headers(Capture& capture, Reader& reader) {
    const std::uint64_t place = reader.place();
    capture.header_page = read_header_file(reader, "header_page");
    kbuf::Layout& layout = capture.instances[0].layout;
    // The size in the file's header is that of the recorder's `long`. The kernel's can be another.
    if (const std::optional<kbuf::Layout> stated = parse_header_page(capture.header_page, layout.order)) {
        layout.long_size = stated->long_size;
        layout.data_offset = stated->data_offset;
        if (!is_subbuffer_size(layout.size) && stated->size != 0) {
            capture.damage->add(Error{capture.name, 14, "that of header_page is used"}, "the page size is impossible");
            layout.size = stated->size;
        }
        capture.catalog = Catalog{{layout.order, layout.long_size}};
    } else if (capture.header_page.empty()) {
        layout.old_format = true;
    } else {
        capture.damage->add(Error{capture.name, place, "the recorder's word size is assumed"},
                            "header_page makes no sense");
    }
    capture.header_event = read_header_file(reader, "header_event");
}

void read_formats(Capture& capture, Reader& reader, Id id) {
    if (id == FtraceFormats) return read_system(capture, reader, "ftrace");
    for (std::uint32_t count = reader.count(5); count > 0; --count) read_system(capture, reader, reader.name());
}

void defer_table(Capture& capture, Id id, std::uint64_t offset,
                 std::function<std::string(const Decompressor::Follower&)> read,
                 const std::function<std::string()>& stored) {
    // The size word, and after it just the table. Both are empty if it cannot be read.
    const auto block = [id, offset, read = std::move(read), damage = capture.damage, file = capture.name,
                        order = capture.catalog.abi().order](const char* what, const Decompressor::Follower& follower) {
        std::string whole;
        damage->attempt(fmt::format("the {} cannot be read", what), [&] {
            std::string bytes = read(follower);
            // Only the size word goes through a Reader, so that the table is not copied.
            Reader start = Reader::over(bytes.substr(0, 8), file, offset, order);
            const std::uint64_t size = size_word_of(id) == 0 ? bytes.size() : table_size(start, id);
            if (size > bytes.size() - start.position()) start.fail("its section is too short");
            bytes.resize(static_cast<std::size_t>(start.position() + size));
            whole = std::move(bytes);
        });
        return whole;
    };
    const auto text = [id, block](const char* what) {
        std::string bytes = block(what, {});
        bytes.erase(0, size_word_of(id));
        return bytes;
    };
    CatalogParts& parts = parts_of(capture.catalog);
    if (id == Kallsyms || id == PrintkFormats || id == BtfFile) parts.stored_tables[id] = stored;
    if (id == Kallsyms) {
        parts.symbols.reset([block] {
            SymbolFollower follower;
            std::string kallsyms =
                block("symbols", is_one_of_several_threads() ? std::ref(follower) : Decompressor::Follower{});
            return SymbolTable{std::move(kallsyms), size_word_of(Kallsyms), follower.take_list()};
        });
    }
    if (id == PrintkFormats) parts.strings.reset([text] { return PrintkStrings{text("printk formats")}; });
    if (id == CommandLines) parts.tasks.reset([text] { return TaskNames{text("task names")}; });
    if (id == ModulesFile) capture.modules = [text] { return text("modules"); };
    if (id != BtfFile) return;
    parts.btf.reset([text, damage = capture.damage, file = capture.name]() -> BtfFiles {
        try {
            if (std::string bytes = text("BTF"); !bytes.empty())
                return {std::make_shared<const Btf>(std::move(bytes), nullptr)};
        } catch (const Error& error) {
            damage->add(Error{file, std::nullopt, error.cause()}, "the BTF cannot be read");
        }
        return {};
    });
}

void read_blocks(Capture& capture, Reader& reader, Id last) {
    read_headers(capture, reader);
    read_formats(capture, reader, FtraceFormats);
    read_formats(capture, reader, EventFormats);
    for (const Id id : {Kallsyms, PrintkFormats, CommandLines}) {
        if (id > last) break;
        const Reader block = reader;
        reader.skip(table_size(reader, id));
        const auto read = [block, size = reader.position() - block.position()] { return Reader{block}.bytes(size); };
        defer_table(capture, id, block.place(), [read](const auto& /*follower*/) { return read(); }, read);
    }
}

}  // namespace dat

void read_trace_dat(Capture& capture, const SourcePointer& source) {
    Reader reader{source, ByteOrder::Little};
    const std::string version = dat::read_file_header(capture, reader);
    if (version != "6" && version != "7") {
        throw Error(
            capture.name, dat::kMagic.size(),
            fmt::format("this is a trace.dat of version '{}'; versions 6 and 7 can be read", version.substr(0, 16)));
    }
    capture.version = version == "6" ? 6 : 7;
    if (capture.version == 6) {
        dat::read_version6(capture, reader);
    } else {
        dat::read_version7(capture, reader);
    }
    dat::check_cpu_data(capture);
}

}  // namespace traceevt
