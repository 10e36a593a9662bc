// library_bench TRACE [LIBTRACEEVENT]: times libkbuf, typed fields and the compatible calls beside libtraceevent.
#include <dlfcn.h>
#include <fmt/core.h>
#include <traceevent/event-parse.h>
#include <traceevent/kbuffer.h>

#include <algorithm>
#include <ctime>
#include <kbuf/subbuffer.hpp>
#include <traceevt/trace.hpp>

#include "base/bytes.hpp"
#include "catalog/parts.hpp"
#include "input/block_reader.hpp"
#include "schema/header_page.hpp"
#include "stream/job.hpp"

// Both libraries have the same names and struct layouts, so each is loaded apart and called through pointers.
#define LOAD(name) const auto name = side.find<decltype(::name)>(#name)

namespace {

using namespace traceevt;

/// Few enough to stay in the cache, as pages do that were just read.
constexpr std::size_t kMostBytes = 1 << 20;
constexpr std::size_t kMostRecords = 4096;
constexpr int kRounds = 15;
constexpr double kLeastRoundNanoseconds = 2e6;

/// What is measured on.
struct Sample {
    explicit Sample(const Trace& trace) : catalog(trace.catalog()), layout(captures_of(trace)[0]->instances[0].layout) {
        Unpacker unpacker;
        const std::vector<CpuData>& cpus = captures_of(trace)[0]->instances[0].cpus;
        for (std::size_t i = 0; i < cpus.size(); ++i) {
            BlockReader reader{cpus[i], layout};
            for (Block block; bytes.size() < kMostBytes / cpus.size() * (i + 1) && reader.next(block, unpacker);) {
                bytes.append(block.bytes, 0, block.bytes.size() / layout.size * layout.size);
            }
        }
        for (std::size_t at = 0; at < bytes.size(); at += layout.size) {
            // libtraceevent is not made for damage.
            if (page(&bytes[at]).fault() == kbuf::Fault::None) add_page(&bytes[at]);
        }
        if (records.empty()) throw Error("the trace's top instance has no records in sub-buffers");
    }

    [[nodiscard]] kbuf::SubBuffer page(const char* start) const { return {as_bytes({start, layout.size}), layout}; }

    void add_page(char* start) {
        pages.push_back(start);
        for (const kbuf::Record& record : page(start)) {
            ++record_count;
            const EventType* type = catalog.type_of(record.payload());
            if (records.size() == kMostRecords || type == nullptr || record.payload().size() < type->minimum_size())
                continue;
            const auto fields = type->own_fields();
            std::vector<const Field*> numbers;
            for (const Field& field : fields) {
                if (field.is_number() && field.value_size == 4) numbers.push_back(&field);
            }
            if (numbers.empty()) continue;
            records.push_back({.ts = record.timestamp(),
                               .size = static_cast<int>(record.payload().size()),
                               .data = const_cast<std::byte*>(record.payload().data())});
            // The middle one, as a search by name takes longer for each field before it.
            wanted.emplace_back(type, numbers[numbers.size() / 2]);
            headers.push_back(start + record.offset());
        }
    }

    const Catalog& catalog;
    kbuf::Layout layout;
    std::string bytes;
    std::vector<char*> pages;
    std::size_t record_count = 0;
    /// Those that have a 32-bit field, and for each its field and its header.
    std::vector<tep_record> records;
    std::vector<std::pair<const EventType*, const Field*>> wanted;
    std::vector<char*> headers;
};

/// One library, set up for the sample.
struct Side {
    Side(const char* path, const Sample& sample) : library(dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
        if (library == nullptr) throw Error(dlerror());
        const Side& side = *this;
        LOAD(tep_parse_kallsyms);
        LOAD(tep_parse_printk_formats);
        LOAD(tep_parse_saved_cmdlines);
        LOAD(tep_find_event_by_record);
        LOAD(tep_find_field);
        LOAD(tep_kbuffer);
        LOAD(trace_seq_init);
        tep = parse_formats(sample);
        tep_parse_kallsyms(tep, std::string{sample.catalog.parts().symbols->text()}.c_str());
        tep_parse_printk_formats(tep, sample.catalog.parts().strings->text().c_str());
        tep_parse_saved_cmdlines(tep, sample.catalog.parts().tasks->text().c_str());
        reader = tep_kbuffer(tep);
        trace_seq_init(&text);
        for (std::size_t i = 0; i < sample.records.size(); ++i) {
            Item item{sample.records[i], nullptr, nullptr, sample.wanted[i].second->name.c_str(), sample.headers[i]};
            item.event = tep_find_event_by_record(tep, &item.record);
            if (item.event == nullptr)
                throw Error(fmt::format("{} cannot parse {}", path, sample.wanted[i].first->name()));
            item.field = tep_find_field(item.event, item.name);
            items.push_back(item);
        }
    }

    [[nodiscard]] tep_handle* parse_formats(const Sample& sample) const {
        const Side& side = *this;
        LOAD(tep_alloc);
        LOAD(tep_set_file_bigendian);
        LOAD(tep_set_long_size);
        LOAD(tep_parse_header_page);
        LOAD(tep_parse_event);
        tep_handle* handle = tep_alloc();
        tep_set_file_bigendian(handle, sample.layout.order == ByteOrder::Big ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
        tep_set_long_size(handle, sample.layout.long_size);
        std::string header = header_page_text(sample.layout);
        tep_parse_header_page(handle, header.data(), header.size(), sample.layout.long_size);
        for (const EventType* type : recorded_types(sample.catalog)) {
            tep_parse_event(handle, type->text().data(), type->text().size(), type->system().c_str());
        }
        return handle;
    }

    template <class Function>
    Function* find(const char* name) const {
        void* found = dlsym(library, name);
        if (found == nullptr) throw Error(dlerror());
        return reinterpret_cast<Function*>(found);
    }

    struct Item {
        tep_record record;
        tep_event* event;
        tep_format_field* field;
        const char* name;
        char* header;
    };

    void* library;
    tep_handle* tep = nullptr;
    kbuffer* reader = nullptr;
    trace_seq text{};
    std::vector<Item> items;
};

using Work = std::function<void()>;

template <class Value>
void keep(Value value) {
    asm volatile("" : : "g"(value));
}

double cpu_nanoseconds(const Work& work, std::size_t repeats) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
    };
    const double start = now();
    for (std::size_t i = 0; i < repeats; ++i) work();
    return now() - start;
}

/// The two take turns, and the best round of each counts.
void race(std::string_view name, std::size_t calls, const Work& theirs, const Work& ours, double goal = 1) {
    const std::array works{&theirs, &ours};
    std::array<double, 2> best{};
    std::array<std::size_t, 2> repeats{};
    for (int round = 0; round < kRounds; ++round) {
        for (std::size_t i = 0; i < 2; ++i) {
            if (round == 0) {
                (*works[i])();
                best[i] = cpu_nanoseconds(*works[i], 1);
                repeats[i] = 1 + static_cast<std::size_t>(kLeastRoundNanoseconds / (best[i] + 1));
            }
            best[i] = std::min(best[i], cpu_nanoseconds(*works[i], repeats[i]) / static_cast<double>(repeats[i]));
        }
    }
    const double ratio = best[0] / best[1];
    const auto each = static_cast<double>(calls);
    fmt::print("{:<34}{:>14.1f}{:>11.1f}{:>8.2f}{:>6.1f}{}\n", name, best[0] / each, best[1] / each, ratio, goal,
               ratio < goal ? "  below" : "");
}

template <class Call>
Work for_each_item(Side& side, Call call) {
    return [&side, call] {
        for (Side::Item& item : side.items) call(item);
    };
}

Work walk_with_kbuffer(Side& side, const Sample& sample) {
    LOAD(kbuffer_load_subbuffer);
    LOAD(kbuffer_read_event);
    LOAD(kbuffer_next_event);
    LOAD(kbuffer_event_size);
    return [=, &sample, reader = side.reader] {
        for (char* page : sample.pages) {
            kbuffer_load_subbuffer(reader, page);
            unsigned long long time = 0;
            for (void* data = kbuffer_read_event(reader, &time); data != nullptr;
                 data = kbuffer_next_event(reader, &time)) {
                keep(time);
                keep(kbuffer_event_size(reader));
            }
        }
    };
}

Work walk_raw(Side& side, const Sample& sample) {
    LOAD(kbuffer_raw_get);
    return [=, &sample, reader = side.reader] {
        for (char* page : sample.pages) {
            kbuffer_raw_info info{.next = page + sample.layout.header_size()};
            while (kbuffer_raw_get(reader, page, &info) != nullptr) keep(info.delta);
        }
    };
}

Work walk_with_libkbuf(const Sample& sample) {
    return [&sample] {
        for (const char* page : sample.pages) {
            for (const kbuf::Record& record : sample.page(page)) {
                keep(record.timestamp());
                keep(record.payload().data());
                keep(record.payload().size());
            }
        }
    };
}

Work read_typed_fields(const Sample& sample) {
    std::vector<std::pair<Bytes, TypedField<std::int32_t>>> signed_reads;
    std::vector<std::pair<Bytes, TypedField<std::uint32_t>>> unsigned_reads;
    for (std::size_t i = 0; i < sample.records.size(); ++i) {
        const Bytes payload{static_cast<const std::byte*>(sample.records[i].data),
                            static_cast<std::size_t>(sample.records[i].size)};
        const auto [type, field] = sample.wanted[i];
        if (field->is_signed) signed_reads.push_back({payload, {*type, *field}});
        if (!field->is_signed) unsigned_reads.push_back({payload, {*type, *field}});
    }
    return [=] {
        for (const auto& [payload, field] : signed_reads) keep(field.read(payload));
        for (const auto& [payload, field] : unsigned_reads) keep(field.read(payload));
    };
}

Work read_by_name(Side& side) {
    LOAD(tep_get_field_val);
    return for_each_item(side, [=](Side::Item& item) {
        unsigned long long value = 0;
        tep_get_field_val(nullptr, item.event, item.name, &item.record, &value, 0);
    });
}

Work match_filter(Side& side) {
    LOAD(tep_filter_alloc);
    LOAD(tep_filter_add_filter_str);
    LOAD(tep_filter_match);
    tep_event_filter* filter = tep_filter_alloc(side.tep);
    std::set<std::string> rules;
    for (const Side::Item& item : side.items) {
        rules.insert(
            fmt::format("{}/{}: {} > 100 && common_pid != 1", item.event->system, item.event->name, item.name));
    }
    for (const std::string& rule : rules) tep_filter_add_filter_str(filter, rule.c_str());
    return for_each_item(side, [=](Side::Item& item) { tep_filter_match(filter, &item.record); });
}

/// Races one call, made for each record. Its arguments may name `side`, `item`, `value` and `size`.
#define RACE_CALL(name, ...)                                                          \
    {                                                                                 \
        const auto work = [&](Side& side) {                                           \
            LOAD(name);                                                               \
            return for_each_item(side, [&, name]([[maybe_unused]] Side::Item& item) { \
                side.text.len = 0;                                                    \
                name(__VA_ARGS__);                                                    \
            });                                                                       \
        };                                                                            \
        race(#name, sample.records.size(), work(theirs), work(ours));                 \
    }

void race_calls(const Sample& sample, Side& theirs, Side& ours) {
    unsigned long long value = 0;
    int size = 0;
    unsigned payload_size = 0;
    const int swap = (sample.layout.order == ByteOrder::Big) != (tep_is_bigendian() != 0) ? 1 : 0;
    const auto pid = [&](const Side::Item& item) {
        return load<int>(static_cast<std::byte*>(item.record.data) + 4, sample.layout.order);
    };
    // Addresses from all over the table, so that remembering the last few does not help.
    std::vector<std::uint64_t> addresses{0};
    const SymbolTable& symbols = *sample.catalog.parts().symbols;
    for (std::size_t i = 0; i < symbols.size(); ++i)
        addresses.push_back(symbols[i * 7919 % symbols.size()].address + 1);

    RACE_CALL(kbuffer_ptr_delta, side.reader, item.header)
    RACE_CALL(kbuffer_subbuf_timestamp, side.reader, sample.pages[0])
    RACE_CALL(kbuffer_translate_data, swap, item.header, &payload_size)
    RACE_CALL(kbuffer_load_subbuffer, side.reader, sample.pages[0])
    RACE_CALL(kbuffer_read_at_offset, side.reader, 1000, &value)
    RACE_CALL(tep_data_type, side.tep, &item.record)
    RACE_CALL(tep_data_pid, side.tep, &item.record)
    RACE_CALL(tep_data_flags, side.tep, &item.record)
    RACE_CALL(tep_data_comm_from_pid, side.tep, pid(item))
    RACE_CALL(tep_find_event, side.tep, item.event->id)
    RACE_CALL(tep_find_event_by_record, side.tep, &item.record)
    RACE_CALL(tep_find_event_by_name, side.tep, item.event->system, item.event->name)
    RACE_CALL(tep_find_field, item.event, item.name)
    RACE_CALL(tep_find_any_field, item.event, item.name)
    RACE_CALL(tep_get_field_val, nullptr, item.event, item.name, &item.record, &value, 0)
    RACE_CALL(tep_get_common_field_val, nullptr, item.event, "common_pid", &item.record, &value, 0)
    RACE_CALL(tep_get_field_raw, nullptr, item.event, item.name, &item.record, &size, 0)
    RACE_CALL(tep_read_number, side.tep, item.record.data, 4)
    RACE_CALL(tep_read_number_field, item.field, item.record.data, &value)
    RACE_CALL(tep_find_function, side.tep, addresses[++value % addresses.size()])
    RACE_CALL(tep_override_comm, side.tep, "name", pid(item))
    RACE_CALL(tep_print_num_field, &side.text, "%llu", item.event, item.name, &item.record, 0)
    RACE_CALL(tep_print_field_content, &side.text, item.record.data, item.record.size, item.field)
    RACE_CALL(tep_record_print_fields, &side.text, &item.record, item.event)
    RACE_CALL(tep_print_event, side.tep, &side.text, &item.record, "%16s-%-5d [%03d] %s %6.1000d %s %s", TEP_PRINT_COMM,
              TEP_PRINT_PID, TEP_PRINT_CPU, TEP_PRINT_LATENCY, TEP_PRINT_TIME, TEP_PRINT_NAME, TEP_PRINT_INFO)
    RACE_CALL(trace_seq_printf, &side.text, "%s=%d", item.name, item.record.size)
    RACE_CALL(trace_seq_puts, &side.text, item.name)
    RACE_CALL(trace_seq_putc, &side.text, 'x')
}

/// A new handle takes a table and answers once from it, as either library may put off its work until then.
Work load_tables(Side& side, const Sample& sample) {
    LOAD(tep_alloc);
    LOAD(tep_free);
    LOAD(tep_parse_kallsyms);
    LOAD(tep_parse_saved_cmdlines);
    LOAD(tep_find_function);
    LOAD(tep_data_comm_from_pid);
    const Catalog::Parts& parts = sample.catalog.parts();
    return [=, &parts, symbols = std::string{parts.symbols->text()}] {
        tep_handle* tep = tep_alloc();
        tep_parse_kallsyms(tep, symbols.c_str());
        tep_parse_saved_cmdlines(tep, parts.tasks->text().c_str());
        keep(tep_find_function(tep, parts.symbols->size() == 0 ? 0 : (*parts.symbols)[0].address));
        keep(tep_data_comm_from_pid(tep, 1));
        tep_free(tep);
    };
}

Work add_filter(Side& side) {
    LOAD(tep_filter_alloc);
    LOAD(tep_filter_add_filter_str);
    LOAD(tep_filter_free);
    const Side::Item& item = side.items[0];
    return [=, tep = side.tep, rule = fmt::format("{}/{}: {} > 100", item.event->system, item.event->name, item.name)] {
        tep_event_filter* filter = tep_filter_alloc(tep);
        tep_filter_add_filter_str(filter, rule.c_str());
        tep_filter_free(filter);
    };
}

void run_races(const Sample& sample, Side& theirs, Side& ours) {
    const auto parse = [&](Side& side) -> Work {
        LOAD(tep_free);
        return [&, tep_free] { tep_free(side.parse_formats(sample)); };
    };
    const std::size_t count = sample.records.size();
    fmt::print("{:<34}{:>14}{:>11}{:>8}{:>6}\n", "ns for each", "libtraceevent", "traceevt", "ratio", "goal");
    race("libkbuf's walk", sample.record_count, walk_with_kbuffer(theirs, sample), walk_with_libkbuf(sample), 2.5);
    race("a typed field", count, read_by_name(theirs), read_typed_fields(sample), 10);
    race("kbuffer_next_event", sample.record_count, walk_with_kbuffer(theirs, sample), walk_with_kbuffer(ours, sample));
    race("kbuffer_raw_get", sample.record_count, walk_raw(theirs, sample), walk_raw(ours, sample));
    race_calls(sample, theirs, ours);
    race("tep_filter_match", count, match_filter(theirs), match_filter(ours));
    race("tep_filter_add_filter_str", 1, add_filter(theirs), add_filter(ours));
    race("tep_parse_kallsyms, for a line", sample.catalog.parts().symbols->size() + 1, load_tables(theirs, sample),
         load_tables(ours, sample));
    race("tep_parse_event", sample.catalog.event_types().size(), parse(theirs), parse(ours));
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2 && argc != 3) throw Error("usage: library_bench TRACE [LIBTRACEEVENT]");
    const Trace trace = Trace::open(argv[1]);
    const Sample sample{trace};
    Side theirs{argc == 3 ? argv[2] : "libtraceevent.so.1", sample};
    Side ours{COMPAT_LIBRARY, sample};
    run_races(sample, theirs, ours);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "library_bench: {}\n", error.what());
    return 2;
}
