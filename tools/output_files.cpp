#include "output_files.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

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

OutputFile output_file(const std::string& path, bool overwrite) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(number, remove_temporaries_and_end) == SIG_IGN) std::ignore = std::signal(number, SIG_IGN);
    }
    return {path, overwrite, note_temporary};
}

}  // namespace traceevt::tool
