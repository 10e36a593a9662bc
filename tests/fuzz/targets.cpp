// One libFuzzer target for each parser. FUZZ_TARGET names the one to run.
// Except for whole files, an input's first byte picks the kernel's ABI, and `kCut` divides the rest in two.
#include <cstdlib>
#include <kbuf/subbuffer.hpp>
#include <map>

#include <traceevt/traceevt.hpp>
#include "catalog/parts.hpp"
#include "filter/filter.hpp"
#include "support/sample_event.hpp"

namespace traceevt::testing {
namespace {

constexpr std::string_view kCut = "\n@@\n";
constexpr std::array kStyles{Style::Kernel, Style::TraceCmd, Style::Format, Style::Fields};

struct Input {
    explicit Input(std::string_view bytes)
        : whole(bytes), choice(static_cast<std::uint8_t>(bytes[0])), abi(kAllAbis[choice & 3U]), body(bytes.substr(1)) {
        const std::size_t cut = body.find(kCut);
        first = body.substr(0, cut);
        if (cut != std::string_view::npos) second = body.substr(cut + kCut.size());
    }

    /// The second part as a record of that type. A vector has no spare byte, so ASan sees any overrun.
    [[nodiscard]] std::vector<std::byte> record(unsigned id) const {
        std::string bytes = second.empty() ? sample_record(abi) : std::string{second};
        put(bytes, 0, id, 2, abi.order);
        return {as_bytes(bytes).begin(), as_bytes(bytes).end()};
    }

    std::string_view whole;
    unsigned choice;
    Abi abi;
    std::string_view body;
    std::string_view first;
    std::string_view second;
};

void require(bool holds) {
    if (!holds) std::abort();
}

void require_inside(Bytes part, Bytes whole) {
    require(part.empty() || (part.data() >= whole.data() && part.data() + part.size() <= whole.data() + whole.size()));
}

void subbuffer(const Input& input) {
    const kbuf::Layout layout{.order = input.abi.order,
                              .long_size = input.abi.long_size,
                              .data_offset = static_cast<std::uint8_t>(input.choice & 16U),
                              .old_format = (input.choice & 4U) != 0,
                              .size = (input.choice & 8U) * 512};
    const Bytes bytes = as_bytes(input.body);
    const kbuf::SubBuffer page{bytes, layout};
    std::size_t offset = layout.header_size();
    std::ptrdiff_t events = 0;
    for (const kbuf::Record& record : page.raw()) {
        require(record.offset() == offset && record.length() >= 4);
        offset += record.length();
        require(offset <= bytes.size());
        require_inside(record.payload(), bytes);
        require(page.delta_at(&bytes[record.offset()]) == record.delta_field());
        events += record.kind() == kbuf::Kind::Data ? 1 : 0;
    }
    require(std::ranges::distance(page) == events);
    require(page.fault() != kbuf::Fault::None || offset == layout.header_size() + page.used());
}

/// The last byte picks the options, since the first ones are the file's magic.
void report_of(std::string_view file) {
    const auto wants = [choice = static_cast<std::uint8_t>(file.back())](unsigned bit) {
        return (choice >> bit & 1) != 0;
    };
    const Trace trace = Trace::from_bytes(as_bytes(file));
    const ReportOptions options{.kernel_layout = wants(0),
                                .latency_format = !wants(0) && wants(1),
                                .raw_fields = wants(2) && wants(3),
                                .time_differences = wants(4),
                                .deltas = wants(4),
                                .debug = wants(5),
                                .wakeups = wants(6)};
    const Selection selection{
        .from = wants(7) ? 10'000'000'000U : 0U, .on_damage = [](const Damage& /*damage*/) {}, .threads = 1};
    report(trace, selection, options, [](std::string_view /*text*/) {});
}

void trace_dat(const Input& input) {
    if (input.whole.starts_with("\x17\x08\x44tracing")) report_of(input.whole);
}

void perf_data(const Input& input) {
    if (input.whole.starts_with("PERFILE2") || input.whole.starts_with("2ELIFREP")) report_of(input.whole);
}

void text_trace(const Input& input) {
    report_of(input.whole);
    const Trace trace = Trace::from_bytes(as_bytes(input.whole));
    const Selection selection{.on_damage = [](const Damage& /*damage*/) {}, .threads = 1};
    export_events(trace, selection, {}, [](std::string_view /*text*/) {});
    std::ignore = stats(trace, selection, {});
    std::ignore = latency(trace, selection, {});
}

/// The first line is the system, which decides whether a built-in printer stands in for the print format.
void format(const Input& input) {
    Catalog catalog = catalog_with_names(input.abi);
    const std::size_t line = input.first.find('\n');
    const EventType& type =
        catalog.add_format(std::string{input.first.substr(0, line)}, std::string{input.first.substr(line + 1)});
    const std::vector<std::byte> record = input.record(type.id());
    for (const Field& field : type.fields()) {
        require_inside(field.bytes(record).value_or(Bytes{}), record);
        require_inside(as_bytes(field.text(record).value_or("")), record);
        std::ignore = field.number(record);
    }
    std::ignore = Printer{catalog, kStyles[input.choice >> 2 & 3U]}.text(record);
}

void print_format(const Input& input) {
    const Catalog catalog = sample_catalog(input.abi, input.first);
    const std::vector<std::byte> record = input.record(kSampleId);
    Printer printer{catalog, kStyles[input.choice >> 2 & 1U]};
    const std::string text{printer.text(record)};
    // The second time, text comes from the cache, and variables have been used.
    require(printer.text(record) == text);
}

void bprint(const Input& input) {
    constexpr std::array kReleases{"3.10", "4.19", "6.1", "6.14"};
    Catalog catalog = catalog_with_names(input.abi);
    parts_of(catalog).uname = fmt::format("Linux host {} any", kReleases[input.choice >> 3 & 3U]);
    packed_text(catalog, input.first, input.second, kStyles[input.choice >> 2 & 1U]);
}

void filter(const Input& input) {
    Catalog catalog = sample_catalog(input.abi);
    catalog.add_format("other", format_text("plain", 7, field_line("char a[4]", 8, 4), "\"\""));
    Selection selection;
    ((input.choice & 4U) != 0 ? selection.excluded : selection.filters).emplace_back(input.first);
    const std::vector<Filter> filters = Filter::compile(std::array<const Catalog*, 1>{&catalog}, selection);
    for (const EventType* type : catalog.event_types()) {
        const std::vector<std::byte> record = input.record(type->id());
        Context context{.payload = record, .order = input.abi.order, .cpu = 1};
        const Filter::Rule rule = filters[0].rule(type->id());
        std::ignore = rule.keep.passes(context) || rule.drop.passes(context);
    }
}

/// vmlinux, and perhaps a module.
void btf(const Input& input) {
    Catalog catalog = sample_catalog(
        input.abi, R"("%d %d %d %d %s %d", ONE, sizeof(struct s), ((struct s *)REC->raw)->x, ((t *)REC->raw)->y.x,)"
                   R"( ((struct s *)REC->raw)->y, (enum e)REC->n + (t)REC->a + ((struct s *)REC->raw)[1].y[1])");
    catalog.add_btf(std::string{input.first});
    if (!input.second.empty()) catalog.add_btf(std::string{input.second});
    const Btf& last = *parts_of(catalog).btf->back();
    for (std::uint32_t id = 0; id < 64; ++id) std::ignore = last.items(last.resolved(id));
    std::ignore = Printer{catalog}.text(as_bytes(sample_record(input.abi)));
    function_text(catalog, {1, UINT64_MAX, 3});
}

using Target = void (*)(const Input&);

Target chosen_target() {
    const std::map<std::string_view, Target> targets{{"subbuffer", subbuffer},
                                                     {"trace_dat", trace_dat},
                                                     {"perf_data", perf_data},
                                                     {"format", format},
                                                     {"print_format", print_format},
                                                     {"bprint", bprint},
                                                     {"filter", filter},
                                                     {"btf", btf},
                                                     {"text", text_trace}};
    const char* name = std::getenv("FUZZ_TARGET");
    if (name != nullptr && targets.contains(name)) return targets.at(name);
    fmt::print(stderr, "Set FUZZ_TARGET to one of:\n");
    for (const auto& target : targets) fmt::print(stderr, "  {}\n", target.first);
    std::exit(2);
}

}  // namespace
}  // namespace traceevt::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const auto target = traceevt::testing::chosen_target();
    if (size == 0) return 0;
    try {
        target(traceevt::testing::Input{{data, size}});
    } catch (const traceevt::Error&) {  // NOLINT(bugprone-empty-catch)
        // Refusing is fine. Any other exception is a finding.
    }
    return 0;
}
