#include "input/perf/description.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "input/dat/metadata.hpp"
#include "schema/common_fields.hpp"
#include "schema/sample_fields.hpp"

namespace traceevt::perf {
namespace {

enum FeatureId : std::uint8_t {
    Tracing = 1,
    BuildIds = 2,
    HostName = 3,
    KernelRelease = 4,
    PerfVersion = 5,
    Machine = 6,
    CpuCount = 7,
    Processor = 9,
    EventNames = 12,
    Groups = 17,
    Folder = 24,
    Compression = 27,
    SimpleperfInfo = 129,
};

std::string read_string(Reader& body) {
    return std::string{until_nul(body.bytes(body.u32()))};
}

std::string usual_name(const PerfEvent& event) {
    const std::vector<std::string_view> names = split(
        event.type == 0 ? "cycles instructions cache-references cache-misses branches branch-misses bus-cycles "
                          "stalled-cycles-frontend stalled-cycles-backend ref-cycles"
                        : "cpu-clock task-clock page-faults context-switches cpu-migrations minor-faults major-faults "
                          "alignment-faults emulation-faults dummy bpf-output cgroup-switches",
        ' ');
    if (event.type <= 1 && event.config < names.size())
        return std::string{names[static_cast<std::size_t>(event.config)]};
    return fmt::format("?(type={},config={:#x})", event.type, event.config);
}

}  // namespace

void Description::add_event(Bytes attribute, Bytes ids) {
    if (file_->events.size() == limits::kPerfEvents)
        throw Error(capture_->name, std::nullopt, "there are more events than the limit");
    Words words{attribute, file_->order};
    PerfEvent event{.type = words.u32()};
    words.u32();
    event.config = words.u64();
    event.fixed_period = words.u64();
    event.sample_type = words.u64();
    event.read_format = words.u64();
    // The flags are C bit-fields, which a big-endian compiler fills from the top.
    const auto flag = [bits = words.u64(), this](unsigned bit) {
        return (bits >> (file_->order == ByteOrder::Big ? 63 - bit : bit) & 1U) != 0;
    };
    event.inherited = flag(1);
    event.is_sampled = event.fixed_period != 0;
    event.records_maps = flag(8) || flag(23);
    if (flag(10)) event.fixed_period = 0;
    event.stamps_all = flag(18);
    for (Words list{ids, file_->order}; list.rest().size() >= 8;) file_->ids[list.u64()] = file_->events.size();
    file_->events.push_back(std::move(event));
}

void Description::read_tracing_data(Reader body) {
    Capture tracing{.name = capture_->name, .damage = capture_->damage};
    const std::string version = dat::read_file_header(tracing, body);
    capture_->damage->attempt("some formats cannot be read", [&] {
        dat::read_blocks(tracing, body, version == "0.5" ? dat::PrintkFormats : dat::CommandLines);
    });
    if (!std::exchange(has_formats_, true)) {
        capture_->catalog = std::move(tracing.catalog);
        return;
    }
    for (const EventType* type : tracing.catalog.event_types()) {
        if (capture_->catalog.find(type->id()) == nullptr) capture_->catalog.add_format(type->system(), type->text());
    }
}

void Description::read_names(Reader& body) {
    const std::uint32_t count = body.u32();
    const std::uint32_t attribute_size = body.u32();
    for (std::size_t i = 0; i < count; ++i) {
        body.skip(attribute_size);
        const std::uint32_t id_count = body.u32();
        std::string name = read_string(body);
        Reader ids = body.part(8ULL * id_count);
        const auto known = id_count == 0 ? file_->ids.end() : file_->ids.find(ids.u64());
        const std::size_t index = known == file_->ids.end() ? i : known->second;
        if (index < file_->events.size()) file_->events[index].name = std::move(name);
    }
}

void Description::read_groups(Reader& body) {
    for (std::uint32_t count = body.count(12); count > 0; --count) {
        const std::string name = read_string(body);
        const std::size_t leader = body.u32();
        const std::size_t end = std::min(leader + body.u32(), file_->events.size());
        for (std::size_t i = leader; i < end && !file_->events[i].leader; ++i) {
            file_->events[i].leader = leader;
            file_->events[i].group_name = name == "{anon_group}" ? "" : name.substr(0, 256);
        }
    }
}

void Description::read_build_id(std::uint16_t misc, Bytes body) {
    constexpr std::uint16_t kHasSize = 1U << 15;
    Words words{body, file_->order};
    words.u32();
    const std::string_view id = as_text(words.take(20));
    const std::uint64_t size = words.number(1);
    words.take(3);
    if (words.is_short() || RawRecord{.misc = misc}.mode() == Mode::Other ||
        id.find_first_not_of('\0') == std::string_view::npos)
        return;
    file_->build_ids[std::string{until_nul(as_text(words.rest()))}] =
        in_hex(id.substr(0, (misc & kHasSize) != 0 ? at_most(20, size) : 20));
}

void Description::read_simpleperf_names(std::string_view pairs) {
    is_simpleperf_ = true;
    while (!pairs.empty()) {
        const std::string_view key = take_until(pairs, '\0');
        const std::string_view value = take_until(pairs, '\0');
        const std::vector<std::string_view> lines =
            key == "event_type_info" ? split(value, '\n') : std::vector<std::string_view>{};
        for (std::string_view line : std::span{lines}.first(std::min(lines.size(), limits::kPerfEvents))) {
            const std::string_view name = take_until(line, ',');
            const auto type = parse_integer<std::uint32_t>(take_until(line, ','));
            for (PerfEvent& event : file_->events) {
                if (event.type == type && event.config == parse_integer<std::uint64_t>(line)) event.name = name;
            }
        }
    }
}

void Description::read_feature(std::uint64_t feature, Reader body) {
    switch (feature) {
        case Tracing: return read_tracing_data(std::move(body));
        case EventNames: return read_names(body);
        case Groups: return read_groups(body);
        case SimpleperfInfo: return read_simpleperf_names(body.bytes(body.left()));
        case BuildIds:
            while (body.left() != 0) {
                body.u32();
                const std::uint16_t misc = body.u16();
                read_build_id(misc, as_bytes(body.bytes(std::max<std::uint16_t>(body.u16(), 8) - 8U)));
            }
            return;
        case Processor: file_->processor = read_string(body); return;
        case HostName: file_->host = uname_parts_[feature] = read_string(body); return;
        case KernelRelease:
        case Machine: uname_parts_[feature] = read_string(body); return;
        case PerfVersion: capture_->recorder_version = trimmed("perf " + read_string(body)); return;
        case Compression: capture_->compression = traceevt::Compression::Zstd; return;
        case Folder: file_->says_it_is_folder = true; return;
        case CpuCount: {
            const std::uint32_t count = std::max(body.u32(), body.u32());
            if (count > limits::kCpus)
                body.fail(fmt::format("{} CPUs are more than the limit of {}", count, limits::kCpus));
            capture_->cpu_count = std::max(capture_->cpu_count, count);
            return;
        }
        default: return;
    }
}

void Description::read_record(const RawRecord& record) {
    Words words{record.body, file_->order};
    const auto over = [&](Bytes bytes) {
        return Reader::over(std::string{as_text(bytes)}, capture_->name, record.offset, file_->order);
    };
    if (record.type == Attribute) {
        words.u32();
        const std::size_t size = std::min<std::size_t>(std::max(64U, words.u32()), record.body.size());
        add_event(record.body.first(size), record.body.subspan(size));
    } else if (record.type == Feature) {
        const std::uint64_t feature = words.u64();
        if (!words.rest().empty()) read_feature(feature, over(words.rest()));
    } else if (record.type == TracingData && record.trailing_size != 0) {
        read_tracing_data({file_->source, file_->order, record.offset + 8 + record.body.size(), record.trailing_size});
    } else if (record.type == TracingData || record.type == SimpleperfTracingData) {
        read_tracing_data(over(words.take(words.u32())));
    } else if (record.type == BuildId) {
        read_build_id(record.misc, record.body);
    } else if (record.type == KernelSymbols) {
        kallsyms_ = as_text(words.take(words.u32()));
    } else if (record.type == EventIds) {
        for (words.u64(); words.rest().size() >= 16;) {
            const std::uint64_t index = words.u64();
            const std::uint64_t id = words.u64();
            if (index < file_->events.size()) file_->ids[id] = static_cast<std::size_t>(index);
        }
    } else if (record.type == EventUpdate && words.u64() == 2) {
        const auto known = file_->ids.find(words.u64());
        if (known != file_->ids.end()) file_->events[known->second].name = until_nul(as_text(words.rest()));
    }
}

void Description::make_type(PerfEvent& event, std::uint32_t id) {
    if (id > UINT16_MAX) throw Error(capture_->name, std::nullopt, "there are more events than the limit");
    std::string fields;
    std::string text;
    std::string arguments;
    const auto add = [&](bool present, std::string_view type, std::string_view name, std::uint32_t offset,
                         std::string_view conversion) {
        if (!present) return;
        const bool is_text = conversion == "%s";
        fields += fmt::format("\tfield:{} {};\toffset:{};\tsize:{};\tsigned:0;\n", type, name, offset, is_text ? 4 : 8);
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, conversion);
        arguments += is_text ? fmt::format(", __get_str({})", name) : fmt::format(", (u64)REC->{}", name);
    };
    const auto has = [&](std::uint64_t field) { return (event.sample_type & field) != 0; };
    add(has(Period | Counts) || event.fixed_period != 0, "u64", "period", sample_fields::kPeriod, "%llu");
    add(has(Ip), "void *", "ip", sample_fields::kIp, "0x%llx");
    add(has(Address), "void *", "addr", sample_fields::kAddress, "0x%llx");
    if (has(Ip) && file_->code) {
        add(true, "__data_loc char[]", "function", sample_fields::kFunction, "%s");
        add(true, "__data_loc char[]", "file", sample_fields::kFile, "%s");
        add(true, "u64", "file_offset", sample_fields::kFileOffset, "0x%llx");
        add(event.is_branch, "__data_loc char[]", "to_function", sample_fields::kToFunction, "%s");
    }
    std::string name{trimmed(event.name.substr(0, 256))};
    std::ranges::replace(name, '\n', ' ');
    event.made_type =
        &capture_->catalog.add_format("perf", fmt::format("name: {}\nID: {}\nformat:\n{}{}\nprint fmt: \"{}\"{}\n",
                                                          name, id, common::kFormatLines, fields, text, arguments));
}

void Description::finish(std::span<PerfEvent* const> made_events) {
    Catalog& catalog = capture_->catalog;
    if (catalog.abi().order != file_->order)
        throw Error(capture_->name, std::nullopt, "its formats are of the other byte order");
    if (!kallsyms_.empty()) catalog.set_symbols(std::move(kallsyms_));
    if (uname_parts_.contains(KernelRelease)) {
        const auto part = [&](FeatureId id) { return uname_parts_[id].empty() ? "?" : uname_parts_[id]; };
        parts_of(catalog).uname = fmt::format("Linux {} {} {}", part(HostName), part(KernelRelease), part(Machine));
    }
    std::uint64_t free_id = std::max<std::size_t>(parts_of(catalog).by_id.size(), 1);
    for (const PerfEvent& event : file_->events) {
        if (event.type == PerfEvent::kTracepoint && event.config < UINT16_MAX / 2)
            free_id = std::max(free_id, event.config + 1);
    }
    for (PerfEvent& event : file_->events) {
        const bool is_tracepoint = event.type == PerfEvent::kTracepoint && event.config <= UINT16_MAX;
        const EventType* type = is_tracepoint ? catalog.find(static_cast<std::uint16_t>(event.config)) : nullptr;
        if (trimmed(event.name.substr(0, 256)).empty())
            event.name = type != nullptr ? type->system() + ':' + type->name() : usual_name(event);
        const bool is_only_read = !event.is_sampled && (event.sample_type & Counts) != 0;
        if (!is_tracepoint || (event.sample_type & Raw) == 0 || is_only_read)
            make_type(event, static_cast<std::uint32_t>(free_id++));
    }
    for (PerfEvent* event : made_events) make_type(*event, static_cast<std::uint32_t>(free_id++));
}

}  // namespace traceevt::perf
