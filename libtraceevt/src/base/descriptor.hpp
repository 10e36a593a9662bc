#pragma once

#include <span>
#include <string>
#include <string_view>
#include <traceevt/error.hpp>
#include <utility>

namespace traceevt {

/// Owns a file descriptor. A call that fails throws Error with the name.
class Descriptor {
public:
    /// `number` is what `open` returned: if that is -1, `errno` says why.
    Descriptor(int number, std::string name, Error::Kind kind = Error::Kind::Input);
    Descriptor(Descriptor&& other) noexcept
        : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    /// A file with no name in the folder for temporary files.
    static Descriptor temporary();

    [[nodiscard]] int number() const { return number_; }
    [[nodiscard]] const std::string& name() const { return name_; }

    /// These fill `out`, unless the file ends first.
    std::size_t read(std::span<char> out) const;
    std::size_t read_at(std::uint64_t offset, std::span<char> out) const;
    void write(std::string_view bytes) const;
    void write_at(std::uint64_t offset, std::string_view bytes) const;

    [[noreturn]] void fail(std::string_view action, Error::Kind kind = Error::Kind::Input) const;

private:
    int number_;
    std::string name_;
};

}  // namespace traceevt
