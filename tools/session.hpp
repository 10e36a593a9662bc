// What all commands share: their input, their selection, and the exit status.
#pragma once

#include <deque>

#include "command.hpp"
#include "console.hpp"
#include "input/open.hpp"
#include "stream/pipeline.hpp"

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
    [[nodiscard]] std::vector<std::string> paths() const;

    /// Opens the input, of which there must be one, and says what is damaged in its headers.
    const Capture& open(Tolerance tolerance = {});
    const std::vector<const Capture*>& open_several(Tolerance tolerance = {});
    /// For a command that takes the damage in headers as its own output.
    void keep_quiet_about_headers() { reports_headers_ = false; }
    /// These need the input to be open.
    [[nodiscard]] Request request() const;
    [[nodiscard]] Plan plan();
    /// A time as it is typed.
    [[nodiscard]] std::uint64_t time(std::string_view text) const;
    /// `total` is the bytes that progress is counted against. Damage is reported, and makes the exit status 1.
    RunOptions run_options(std::uint64_t total);
    /// The arguments that make `report` open the same input in the same way, ready for a shell.
    [[nodiscard]] std::string reopening_arguments() const;

    void print(std::string_view text) { console.print(text); }
    Sink sink() {
        return [this](std::string_view text) { console.print(text); };
    }
    /// For tables and JSON documents, which have made their text safe.
    void print_result(std::string_view text);
    /// A message that -q turns off.
    void notice(std::string_view message);
    void report(const Damage& damage);
    void set_findings() { status_ = 1; }
    /// Says what damage was found late, and gives the exit status.
    int finish();

    Console console;
    OpenOptions open_options;
    FilterRequest filter;
    std::string default_path = "trace.dat";
    bool json = false;
    /// `--align-ts`.
    bool starts_at_zero = false;

private:
    struct File {
        std::string path;
        /// As in trace-cmd, what follows one of several `-i` is for that file alone.
        FilterRequest filter;
        std::int64_t time_offset = 0;
        std::uint64_t ticks_per_second = 0;
        std::size_t reported_damage = 0;
    };

    void report_headers();
    void remember(std::vector<Option>& options);

    std::vector<File> files_;
    std::deque<Capture> opened_;
    std::vector<const Capture*> captures_;
    std::vector<std::int32_t> pids_;
    std::vector<std::string> task_names_;
    std::vector<std::uint32_t> cpus_;
    std::optional<std::string> instance_;
    std::string from_;
    std::string to_;
    std::string reopening_options_;
    unsigned threads_ = 0;
    bool excludes_ = false;
    bool quiet_ = false;
    bool reports_headers_ = true;
    std::uint64_t damage_count_ = 0;
    std::uint64_t done_ = 0;
    int status_ = 0;
};

/// Safe to paste into a shell.
std::string shell_quoted(const std::string& word);

}  // namespace traceevt::tool
