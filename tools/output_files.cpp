#include "output_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "base/strings.hpp"

namespace traceevt::tool {
namespace {

/// A list that only grows, so that a signal's handler can walk it at any moment.
struct Temporary {
    std::string path;
    const Temporary* earlier = nullptr;
};

std::atomic<const Temporary*> latest_temporary = nullptr;
std::atomic<bool> is_ending = false;

void remove_temporaries_and_end(int number) {
    is_ending = true;
    // A folder comes after its files, and stays if it holds others.
    for (const Temporary* one = latest_temporary; one != nullptr; one = one->earlier) {
        if (unlink(one->path.c_str()) != 0) rmdir(one->path.c_str());
    }
    std::ignore = std::signal(number, SIG_DFL);
    std::ignore = std::raise(number);
}

void note_temporary(const std::filesystem::path& path) {
    latest_temporary = new Temporary{path, latest_temporary};
    while (is_ending) pause();
}

}  // namespace

void refuse_foreign_suffix(const std::string& path, std::string_view more, std::string_view advice) {
    constexpr std::string_view kForeign =
        "png jpg jpeg gif webp bmp svg pdf ps html htm xml yaml yml toml md docx xls xlsx ods tsv parquet arrow "
        "feather "
        "avro orc h5 hdf5 npy npz pkl pickle db sqlite sqlite3 duckdb pcap pcapng ctf etl pprof folded "
        "gz tgz zst zstd xz bz2 lz4 zip tar 7z";
    const std::string suffix = lower_case(std::filesystem::path{path}.extension().string());
    if (suffix.size() < 2 || !contains(fmt::format(" {} {} ", kForeign, more), ' ' + suffix.substr(1) + ' ')) return;
    throw Error(path, std::nullopt, fmt::format("this command does not write {} files; {}", suffix, advice));
}

FileRules rules_for_output(const Capture& capture, bool overwrite) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(number, remove_temporaries_and_end) == SIG_IGN) std::ignore = std::signal(number, SIG_IGN);
    }
    return {
        .overwrite = overwrite,
        .readers = capture.files.readers(),
        .check_replaceable = [&capture](const std::filesystem::path& path) { capture.files.refuse_as_output(path); },
        .on_temporary = note_temporary};
}

}  // namespace traceevt::tool
