#include "base/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <filesystem>
#include <traceevt/error.hpp>

namespace traceevt {
namespace {

static_assert(sizeof(off_t) == 8, "a 32-bit host needs -D_FILE_OFFSET_BITS=64 for files over 2 GiB");

/// Repeats a system call until `size` bytes are done or it does none. False if it fails.
template <class Step>
bool repeat(pollfd waiting, std::size_t size, std::size_t& done, const Step& step) {
    while (done < size) {
        const ssize_t count = step();
        if (count == 0) break;
        if (count > 0) {
            done += static_cast<std::size_t>(count);
        } else if (errno == EAGAIN) {
            poll(&waiting, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

}  // namespace

Descriptor::Descriptor(int number, std::string name, Error::Kind kind) : number_(number), name_(std::move(name)) {
    if (number < 0) fail("cannot open", kind);
}

Descriptor::~Descriptor() {
    if (number_ >= 0 && is_own_) close(number_);
}

Descriptor Descriptor::borrowed(int number, std::string name) {
    Descriptor descriptor{number, std::move(name), Error::Kind::Output};
    descriptor.is_own_ = false;
    return descriptor;
}

std::filesystem::path Descriptor::temporary_folder() {
    std::error_code fault;
    std::filesystem::path folder = std::filesystem::temp_directory_path(fault);
    if (fault) throw Error("TMPDIR is no folder for temporary files: " + fault.message());
    return folder;
}

Descriptor Descriptor::temporary() {
    const std::filesystem::path folder = temporary_folder();
    std::string path = folder / "traceevt-XXXXXX";
    Descriptor file{mkostemp(path.data(), O_CLOEXEC), "a temporary file in " + folder.string() + " (see TMPDIR)"};
    unlink(path.c_str());
    return file;
}

void Descriptor::fail(std::string_view action, Error::Kind kind) const {
    const std::string cause = std::generic_category().message(errno);
    throw Error(name_, std::nullopt, std::string{action} + ": " + cause, kind);
}

std::size_t Descriptor::read(std::span<char> out) const {
    std::size_t done = 0;
    const auto step = [&] { return ::read(number_, &out[done], out.size() - done); };
    if (!repeat({number_, POLLIN}, out.size(), done, step)) fail("cannot read");
    return done;
}

std::size_t Descriptor::read_at(std::uint64_t offset, std::span<char> out) const {
    std::size_t done = 0;
    if (offset > std::uint64_t{INT64_MAX} - out.size()) return 0;
    const auto step = [&] { return pread(number_, &out[done], out.size() - done, static_cast<off_t>(offset + done)); };
    if (!repeat({number_, POLLIN}, out.size(), done, step)) fail("cannot read");
    return done;
}

void Descriptor::write(std::string_view bytes) const {
    std::size_t done = 0;
    const auto step = [&] { return ::write(number_, &bytes[done], bytes.size() - done); };
    if (repeat({number_, POLLOUT}, bytes.size(), done, step) && done == bytes.size()) return;
    fail("cannot write", errno == EPIPE ? Error::Kind::OutputClosed : Error::Kind::Output);
}

void Descriptor::write_at(std::uint64_t offset, std::string_view bytes) const {
    std::size_t done = 0;
    const auto step = [&] {
        return pwrite(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    };
    if (!repeat({number_, POLLOUT}, bytes.size(), done, step) || done != bytes.size())
        fail("cannot write", Error::Kind::Output);
}

}  // namespace traceevt
