#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "input/dat/metadata.hpp"

namespace traceevt::dat {
namespace {

/// The first place from `start` on that has one of the tags.
std::optional<std::uint64_t> find_tag(const Source& source, std::uint64_t start,
                                      std::initializer_list<std::string_view> tags) {
    for (std::uint64_t at = start; at < std::min(source.size(), start + limits::kSectionSize); at += limits::kMiB) {
        const std::string window = source.read(at, limits::kMiB + kRecordsTag.size());
        std::size_t first = std::string::npos;
        for (const std::string_view tag : tags) first = std::min(first, window.find(tag));
        if (first != std::string::npos) return at + first;
    }
    return std::nullopt;
}

class Version6 {
public:
    Version6(Capture& capture, const Reader& reader) : capture_(&capture), reader_(reader) {}

    void read() {
        const std::uint64_t start = reader_.position();
        or_search("the header", start, {kOptionsTag, kLatencyTag, kRecordsTag}, 4, [&] {
            read_blocks(*capture_, reader_, CommandLines);
            Reader ahead = reader_;
            ahead.skip(4);
            require_tag(ahead, {kOptionsTag, kLatencyTag, kRecordsTag});
        });
        capture_->cpu_count = top_cpus_ = reader_.u32();
        if (top_cpus_ > limits::kCpus) {
            reader_.fail(fmt::format("{} CPUs are more than the limit of {}", top_cpus_, limits::kCpus));
        }
        if (Reader{reader_}.bytes(kOptionsTag.size()) == kOptionsTag) {
            or_search("the options", reader_.position(), {kLatencyTag, kRecordsTag}, 0, [&] { read_options(); });
        }
        const std::uint32_t named_cpus = std::exchange(capture_->cpu_count, top_cpus_);
        if (reader_.bytes(kLatencyTag.size()) == kLatencyTag) {
            capture_->instances[0].text = {
                .source = reader_.source(), .offset = reader_.position(), .size = reader_.left()};
        } else {
            read_table(capture_->instances[0], reader_, top_cpus_);
        }
        for (const auto& [offset, name] : buffers_) {
            capture_->damage->attempt("the instance '" + name + "' is skipped", [&, &at = offset, &called = name] {
                Reader table{reader_.source(), reader_.order(), at};
                require_tag(table, {kRecordsTag});
                table.skip(kRecordsTag.size());
                Instance& instance = capture_->instance_named(called);
                instance.layout = capture_->instances[0].layout;
                read_table(instance, table, named_cpus);
            });
        }
        // Text has no stated length, and after damage the true end is not known.
        if (!capture_->instances[0].text && capture_->damage->entries().empty())
            check_end(*capture_, *reader_.source(), end_);
    }

private:
    static void require_tag(Reader reader, std::initializer_list<std::string_view> tags) {
        const Reader before = reader;
        if (std::ranges::count(tags, reader.bytes(kRecordsTag.size())) == 0)
            before.fail("no tag stands where one should");
    }

    /// Nothing in this version says where its parts are, so after damage the next tag has to be searched for.
    template <class Read>
    void or_search(const std::string& what, std::uint64_t start, std::initializer_list<std::string_view> tags,
                   std::uint64_t before_tag, const Read& read) {
        try {
            read();
        } catch (const Error& error) {
            const std::optional<std::uint64_t> tag = find_tag(*reader_.source(), start, tags);
            if (!tag) throw;
            capture_->damage->add(error, fmt::format("the rest of {} is skipped, up to offset {:#x}", what, *tag));
            reader_ = Reader{reader_.source(), reader_.order(), *tag - before_tag};
        }
    }

    void read_options() {
        reader_.skip(kOptionsTag.size());
        std::string listed_instance;
        for (std::uint16_t id = reader_.u16(); id != Done; id = reader_.u16()) {
            Reader payload = reader_.part(reader_.u32());
            if (id == Buffer) {
                const std::uint64_t offset = payload.u64();
                if (buffers_.size() == limits::kInstances) payload.fail("there are more instances than the limit");
                buffers_.emplace_back(offset, payload.name());
            } else if (!points_into_file(id)) {
                read_option(*capture_, id, std::move(payload), listed_instance);
            }
        }
        require_tag(reader_, {kLatencyTag, kRecordsTag});
    }

    void read_table(Instance& instance, Reader& table, std::uint32_t cpus) {
        instance.cpus.clear();
        std::uint64_t first_data = UINT64_MAX;
        // An option can state more CPUs than this table has; it cannot reach into its own data.
        for (std::uint32_t cpu = 0; cpu < cpus && table.position() < first_data; ++cpu) {
            if (++entries_ > limits::kOptions) table.fail("the tables have more CPUs than the limit");
            const std::uint64_t offset = table.u64();
            instance.cpus.push_back({.cpu = cpu, .source = table.source(), .offset = offset, .size = table.u64()});
            const std::uint64_t size = instance.cpus.back().size;
            if (size != 0 && offset >= table.position()) first_data = std::min(first_data, offset);
            if (size != 0) end_ = std::max(end_, offset + std::min(size, UINT64_MAX - offset));
        }
        end_ = std::max(end_, table.position());
        instance.clock = capture_->instances[0].clock;
        // Some old files have junk in place of the clock.
        const std::uint64_t size = capture_->lists_clocks && table.left() >= 8 ? table.u64() : 0;
        if (size > std::min<std::uint64_t>(table.left(), limits::kNameSize)) return;
        const std::string clock = current_clock(table.bytes(size));
        end_ = std::max(end_, table.position());
        if (!clock.empty() && std::ranges::all_of(clock, is_printable)) instance.clock = clock;
    }

    Capture* capture_;
    Reader reader_;
    std::uint32_t top_cpus_ = 0;
    std::size_t entries_ = 0;
    /// Of all tables and records.
    std::uint64_t end_ = 0;
    std::vector<std::pair<std::uint64_t, std::string>> buffers_;
};

}  // namespace

void read_version6(Capture& capture, Reader& reader) {
    Version6{capture, reader}.read();
}

}  // namespace traceevt::dat
