// What a perf.data file says about its events. The file form has it in sections, the pipe form in records.
#pragma once

#include "input/perf/fields.hpp"
#include "input/reader.hpp"

namespace traceevt::perf {

class Description {
public:
    Description(Capture& capture, PerfFile& file) : capture_(&capture), file_(&file) {}

    void add_event(Bytes attribute, Bytes ids);
    void read_feature(std::uint64_t feature, Reader body);
    /// Takes what it can from any record.
    void read_record(const RawRecord& record);
    /// Names the events that have no name yet, and makes formats for those that are not tracepoints and for
    /// `made_events`.
    void finish(std::span<PerfEvent* const> made_events);

    [[nodiscard]] bool has_formats() const { return has_formats_; }
    [[nodiscard]] bool is_simpleperf() const { return is_simpleperf_; }

private:
    void read_tracing_data(Reader body);
    void read_names(Reader& body);
    void read_groups(Reader& body);
    void read_build_id(std::uint16_t misc, Bytes body);
    void read_simpleperf_names(std::string_view pairs);
    void make_type(PerfEvent& event, std::uint32_t id);

    Capture* capture_;
    PerfFile* file_;
    std::map<std::uint64_t, std::string> uname_parts_;
    std::string kallsyms_;
    bool has_formats_ = false;
    bool is_simpleperf_ = false;
};

}  // namespace traceevt::perf
