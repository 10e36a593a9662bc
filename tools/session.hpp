// What all commands share: their input, their selection, and the exit status.
#pragma once

#include <deque>
#include <traceevt/traceevt.hpp>

#include "command.hpp"
#include "console.hpp"

namespace traceevt::tool {

class Session {
public:
    // Groups of options, for a Command to add.
    std::vector<Option> input_options();
    std::vector<Option> filter_options();
    /// Those of filters, and the window, CPUs, instance and tasks.
    std::vector<Option> selection_options();
    std::vector<Option> clock_options();
    /// Input, selection and clock.
    std::vector<Option> usual_options();
    Option json_option() { return flag("--json", "Write JSON", json); }

    void add_file(const std::string& path) { files_.push_back({path}); }

    /// Opens the input, of which there must be one, and says what is damaged in its headers.
    const Trace& open();
    const Trace& open_several();
    /// A second trace, opened with the same options.
    const Trace& open_baseline(const std::string& path);
    /// For a command that takes the damage in headers as its own output.
    void keep_quiet_about_headers() { reports_headers_ = false; }
    /// With it damage is reported, and makes the exit status 1.
    [[nodiscard]] Selection selection(const Trace& trace);
    /// The arguments that make `report` open the same input in the same way, ready for a shell.
    [[nodiscard]] std::string reopening_arguments() const;

    void print(std::string_view text) { console.print(text); }
    /// For tables and JSON documents, which have made their text safe.
    void print_result(std::string_view text);
    /// As JSON or as tables.
    template <class Result>
    void show(const Result& result) {
        print_result(json ? to_json(result) : to_text(result, console.terminal()));
    }
    void set_findings() { status_ = 1; }
    /// Says what damage was found late, and gives the exit status.
    int finish();

    Console console;
    OpenOptions open_options;
    std::string default_path = "trace.dat";
    bool json = false;

private:
    struct File {
        std::string path;
        /// As in trace-cmd, what follows one of several `-i` is for that file alone.
        FileFilters filters;
        std::int64_t time_offset = 0;
        std::uint64_t ticks_per_second = 0;
    };

    void report(const Damage& damage);
    void report_headers();
    void set_window(Selection& selection, const Trace& trace) const;
    void remember(std::vector<Option>& options);

    std::vector<File> files_;
    std::deque<Trace> traces_;
    /// What has been said of the trace's headers.
    std::vector<Damage> header_damage_;
    /// All but the window, which is known only once the trace is open.
    Selection selection_;
    std::string from_;
    std::string to_;
    std::optional<std::string> length_;
    std::string reopening_options_;
    bool excludes_ = false;
    bool quiet_ = false;
    bool reports_headers_ = true;
    std::uint64_t damage_count_ = 0;
    int status_ = 0;
};

}  // namespace traceevt::tool
