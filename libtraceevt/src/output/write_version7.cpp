// All that describes the records comes before them, so that a copy whose end is missing can still be read.
#include "output/dat_writer.hpp"
#include "output/metadata.hpp"

namespace traceevt {
namespace {

/// What `trace-cmd dump` shows beside each section.
constexpr std::array<std::pair<dat::Id, std::string_view>, 12> kSectionTitles{{
    {dat::Strings, "strings"},
    {dat::Done, "options"},
    {dat::Headers, "headers"},
    {dat::FtraceFormats, "tracer formats"},
    {dat::EventFormats, "event formats"},
    {dat::Kallsyms, "kallsyms"},
    {dat::PrintkFormats, "printk formats"},
    {dat::CommandLines, "task names"},
    {dat::BtfFile, "BTF"},
    {dat::ModulesFile, "modules"},
    {dat::Buffer, "records"},
    {dat::BufferText, "latency text"},
}};

class Version7Writer {
public:
    explicit Version7Writer(DatWriter& writer)
        : writer_(&writer), capture_(&writer.capture()), compressor_(writer.compressor()) {}

    void write(const Tables& tables) {
        const kbuf::Layout& layout = capture_->instances[0].layout;
        writer_->append(file_header(7, layout).name(name(writer_->compression())).name(compressor_.version()));
        append_link();
        write_titles();

        Encoder options = carried_options(writer_->plan());
        if (capture_->lists_clocks) options.option(dat::TraceClock, clock_listing(*capture_));
        options.option(dat::CpuCount, writer_->encoder().u32(capture_->cpu_count).bytes());
        const auto add_block = [&](dat::Id id) {
            const std::string body = metadata_block(id, *capture_, tables, layout);
            if (!body.empty()) options.option(id, writer_->encoder().u64(write_section(id, body)).bytes());
        };
        for (const dat::Id id : kMetadataBlocks) add_block(id);
        for (const dat::Id id : {dat::BtfFile, dat::ModulesFile}) add_block(id);
        write_options(options);

        for (const Instance* instance : writer_->instances()) {
            if (!writer_->keeps_text(*instance) || !instance->cpus.empty()) write_records(*instance);
        }
        for (const Instance* instance : writer_->instances()) {
            if (writer_->keeps_text(*instance)) write_text(*instance);
        }
    }

private:
    /// Returns where it starts.
    std::uint64_t open_section(dat::Id id) {
        const bool compressed = id != dat::Done && writer_->compression() != Compression::None;
        const std::uint64_t start = writer_->position();
        writer_->append(writer_->encoder().u16(id).u16(compressed ? 1 : 0).u32(titles_.at(id)).u64(0));
        return start;
    }

    void close_section(std::uint64_t start) {
        const std::uint64_t body = start + dat::kSectionHeaderSize;
        writer_->patch(body - sizeof body, writer_->encoder().u64(writer_->position() - body));
    }

    std::uint64_t write_section(dat::Id id, std::string_view body) {
        const std::uint64_t start = open_section(id);
        std::string stored;
        compressor_.append(stored, body);
        writer_->append(stored);
        close_section(start);
        return start;
    }

    void write_titles() {
        Encoder strings = writer_->encoder();
        for (const auto& [id, title] : kSectionTitles) {
            titles_[id] = strings.bytes().size();
            strings.name(title);
        }
        write_section(dat::Strings, strings.bytes());
    }

    /// Room for the offset of the next options, if any come.
    void append_link() {
        link_ = writer_->position();
        writer_->append(writer_->encoder().u64(0));
    }

    void write_options(Encoder options) {
        const std::uint64_t start = open_section(dat::Done);
        writer_->patch(link_, writer_->encoder().u64(start));
        writer_->append(options.u16(dat::Done).u32(sizeof link_));
        append_link();
        close_section(start);
    }

    void write_records(const Instance& instance) {
        const std::uint64_t start = open_section(dat::Buffer);
        const std::vector<DatWriter::StoredCpu> cpus = writer_->append_records(instance, instance.layout);
        close_section(start);
        Encoder table = writer_->encoder();
        table.u64(start).name(instance.name).name(instance.clock).u32(instance.layout.size).u32(cpus.size());
        for (const auto& [cpu, offset, size] : cpus) table.u32(cpu).u64(offset).u64(size);
        write_options(writer_->encoder().option(dat::Buffer, table.bytes()));
    }

    /// The option comes first, because trace-cmd prints uncompressed text up to the end of the file.
    void write_text(const Instance& instance) {
        const std::string payload = writer_->encoder().u64(0).name(instance.name).name(instance.clock).bytes();
        const Encoder option = writer_->encoder().option(dat::BufferText, payload);
        const std::uint64_t pointer =
            writer_->position() + dat::kSectionHeaderSize + option.bytes().size() - payload.size();
        write_options(option);
        const std::uint64_t start = open_section(dat::BufferText);
        writer_->patch(pointer, writer_->encoder().u64(start));
        writer_->append_text(instance);
        close_section(start);
    }

    DatWriter* writer_;
    const Capture* capture_;
    Compressor compressor_;
    /// Offsets into the strings.
    std::map<dat::Id, std::size_t> titles_;
    std::uint64_t link_ = 0;
};

}  // namespace

void write_version7(DatWriter& writer, const Tables& tables) {
    Version7Writer{writer}.write(tables);
}

}  // namespace traceevt
