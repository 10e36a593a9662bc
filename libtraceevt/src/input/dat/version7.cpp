#include <fmt/core.h>

#include <set>

#include "base/limits.hpp"
#include "input/dat/sections.hpp"
#include "schema/header_page.hpp"

namespace traceevt::dat {
namespace {

class Version7 {
public:
    Version7(Capture& capture, const Reader& reader) : capture_(&capture), reader_(reader) {}

    void read() {
        const std::string compression = reader_.name();
        const std::optional<Compression> known = compression_named(compression);
        if (!known)
            reader_.fail(fmt::format("the compression '{}' is not zstd, zlib or none", compression.substr(0, 16)));
        capture_->compression = *known;
        reader_.name();
        const std::uint64_t first_options = reader_.u64();
        const bool chain_is_whole = capture_->damage->attempt("the options are incomplete", [&] {
            if (first_options == 0) reader_.fail("the header points to none");
            for (std::uint64_t next = first_options; next != 0;) next = read_options(section_at(next, Done));
        });
        walk_sections(chain_is_whole);
        read_metadata();
        std::string listed_instance;
        for (auto& [id, payload] : options_) {
            if (id != Buffer && id != BufferText) read_option(*capture_, id, payload, listed_instance);
        }
        for (auto& [id, payload] : options_) {
            if (id != Buffer && id != BufferText) continue;
            capture_->damage->attempt("an instance's table is damaged",
                                      [&, kind = id, &table = payload] { read_buffer(kind, table); });
        }
        recover_instances();
        for (Instance& instance : capture_->instances) {
            const std::uint32_t size = instance.layout.size;
            instance.layout = capture_->instances[0].layout;
            if (is_subbuffer_size(size)) instance.layout.size = size;
        }
        settle_clocks();
        if (chain_is_whole && walked_to_ > *read_options_.rbegin()) check_end(*capture_, *reader_.source(), walked_to_);
    }

private:
    /// trace-cmd puts one name in all tables, which may be that of the clock under `tsc2nsec`. So a table counts only
    /// where it differs from the top instance's.
    void settle_clocks() {
        std::string& top = capture_->instances[0].clock;
        const std::string top_table = table_clocks_.contains("") ? table_clocks_[""] : top;
        if (top.empty()) top = top_table;
        for (Instance& instance : std::span{capture_->instances}.subspan(1)) {
            const std::string& own = table_clocks_[instance.name];
            instance.clock = own.empty() || own == top_table ? top : own;
            if (top.empty()) top = own;
        }
    }

    [[nodiscard]] Section section_at(std::uint64_t offset, std::uint16_t id) const {
        Section section = Section::at(reader_.source(), reader_.order(), capture_->compression, offset);
        if (section.id != id) throw Error(capture_->name, offset, fmt::format("no section of kind {} starts here", id));
        return section;
    }

    /// Returns where the next section of options is.
    std::uint64_t read_options(const Section& section) {
        if (!read_options_.insert(section.offset).second)
            throw Error(capture_->name, section.offset, "their sections form a loop");
        Reader body = section.open();
        option_bytes_ += body.left();
        if (option_bytes_ > limits::kSectionSize) body.fail("they are larger than the limit of 256 MiB");
        for (std::uint16_t id = body.u16(); id != Done; id = body.u16()) {
            if (options_.size() == limits::kOptions) body.fail("there are more than the limit");
            Reader payload = body.part(body.u32());
            if (id == Buffer || id == BufferText || !points_into_file(id)) {
                options_.emplace_back(id, std::move(payload));
            } else {
                pointers_[id] = payload.u64();
            }
        }
        return body.part(body.u32()).u64();
    }

    /// Sections lie back to back, so they can be found even if the options that point to them are gone.
    void walk_sections(bool chain_is_whole) {
        const std::uint64_t file_size = reader_.source()->size();
        std::uint64_t offset = reader_.position();
        for (std::size_t count = 0; offset < file_size && count < limits::kOptions; ++count) {
            const auto cut = [&] {
                if (!chain_is_whole) return;
                capture_->damage->add(
                    {Damage::Kind::Truncated, capture_->name, offset, {}, "the file ends inside this section"});
            };
            if (file_size - offset < kSectionHeaderSize) {
                if (reader_.source()->read(offset, kSectionHeaderSize).find_first_not_of('\0') != std::string::npos)
                    cut();
                walked_to_ = file_size;
                return;
            }
            Section section = Section::at(reader_.source(), reader_.order(), capture_->compression, offset);
            const bool holds_data = section.id == Buffer || section.id == BufferText;
            // A later version can add kinds of sections, which are passed over.
            const bool is_known =
                section.id == Done || holds_data || (section.id >= Strings && section.id <= ModulesFile);
            if (!is_known && (section.id > UINT8_MAX || section.size > file_size - section.body())) return;
            if (section.id == Done && section.size == 0) return;
            // A recorder that was killed has not filled in the size.
            if (holds_data && section.size == 0 && !chain_is_whole && !starts_section(section.body()))
                section.size = file_size - section.body();
            if (holds_data) {
                data_sections_.push_back(section);
            } else {
                found_.try_emplace(section.id, section);
            }
            if (section.id == Done && !read_options_.contains(offset)) {
                capture_->damage->attempt("the options are incomplete", [&] { read_options(section); });
            }
            if (section.size > file_size - section.body()) {
                walked_to_ = file_size;
                return cut();
            }
            walked_to_ = offset = section.body() + section.size;
        }
    }

    [[nodiscard]] bool starts_section(std::uint64_t offset) const {
        return reader_.source()->read(offset, kSectionHeaderSize).find_first_not_of('\0') != std::string::npos;
    }

    [[nodiscard]] std::optional<Section> metadata_section(Id id) const {
        std::optional<Section> section;
        if (const auto walked = found_.find(id); walked != found_.end()) section = walked->second;
        if (const auto pointer = pointers_.find(id); pointer != pointers_.end()) {
            capture_->damage->attempt("an option is damaged", [&] { section = section_at(pointer->second, id); });
        }
        return section;
    }

    void read_metadata() {
        for (const Id id :
             {Headers, FtraceFormats, EventFormats, Kallsyms, PrintkFormats, CommandLines, BtfFile, ModulesFile}) {
            const std::optional<Section> section = metadata_section(id);
            if (!section) continue;
            if (id > EventFormats) {
                defer_table(
                    *capture_, id, section->offset,
                    [section](const auto& follower) { return section->bytes(follower); },
                    [section] { return section->stored_bytes(); });
                continue;
            }
            capture_->damage->attempt(id == Headers ? "the page layout cannot be read" : "some formats cannot be read",
                                      [&] {
                                          Reader body = section->open();
                                          if (id == Headers) {
                                              read_headers(*capture_, body);
                                          } else {
                                              read_formats(*capture_, body, id);
                                          }
                                      });
        }
    }

    void read_buffer(std::uint16_t id, Reader& table) {
        const Section section = section_at(table.u64(), id);
        const std::string name = table.name();
        const std::string clock = table.name();
        table_clocks_.try_emplace(name, clock);
        Instance& instance = capture_->instance_named(name);
        if (id == BufferText) {
            instance.text = text_of(section);
        } else {
            const std::uint32_t size = table.u32();
            std::vector<CpuData> cpus(table.count(20));
            if (cpus.empty() && table.left() != 0) table.fail("it lists no CPU, yet has bytes to spare");
            if (!cpus.empty() && !is_subbuffer_size(size))
                table.fail("its page size is impossible, or past the limit of 16 MiB");
            for (CpuData& data : cpus) {
                data = {table.u32(), section.source, table.u64(), table.u64(), section.compression};
                if (data.cpu >= limits::kCpus) table.fail("a CPU's number is past the limit");
                if (name.empty()) capture_->cpu_count = std::max(capture_->cpu_count, *data.cpu + 1);
            }
            if (!cpus.empty()) instance.layout.size = size;
            instance.cpus.insert(instance.cpus.end(), cpus.begin(), cpus.end());
        }
        described_.insert(name);
        claimed_.insert(section.offset);
    }

    static CpuData text_of(const Section& section) {
        return {.source = section.source,
                .offset = section.body(),
                .size = section.size,
                .compression = section.compression};
    }

    void recover_instances() {
        for (const Section& section : data_sections_) {
            if (claimed_.contains(section.offset)) continue;
            // Sections are written in the order in which the statistics list the instances.
            const auto next = std::ranges::find_if(
                capture_->instances, [&](const Instance& instance) { return !described_.contains(instance.name); });
            Instance& instance = next != capture_->instances.end()
                                     ? *next
                                     : capture_->instance_named(fmt::format("?{}", described_.size()));
            described_.insert(instance.name);
            if (section.id == Buffer) {
                recover_cpus(*capture_, instance, section);
                continue;
            }
            instance.text = text_of(section);
            capture_->damage->add(
                {Damage::Kind::Metadata, capture_->name, section.offset, {}, "no option describes this text"});
        }
        if (!described_.empty() || capture_->damage->entries().empty()) return;
        const Damage first = capture_->damage->entries().front();
        throw Error(first.file, first.offset, "no records were found; " + first.cause);
    }

    Capture* capture_;
    Reader reader_;
    std::vector<std::pair<std::uint16_t, Reader>> options_;
    std::uint64_t option_bytes_ = 0;
    std::set<std::uint64_t> read_options_;
    std::map<std::uint16_t, std::uint64_t> pointers_;
    std::map<std::uint16_t, Section> found_;
    std::vector<Section> data_sections_;
    std::set<std::uint64_t> claimed_;
    std::set<std::string> described_;
    std::map<std::string, std::string> table_clocks_;
    /// The end of the last section that was found back to back with the others.
    std::uint64_t walked_to_ = 0;
};

}  // namespace

void read_version7(Capture& capture, Reader& reader) {
    Version7{capture, reader}.read();
}

}  // namespace traceevt::dat
