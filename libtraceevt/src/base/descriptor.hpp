#pragma once

#include <filesystem>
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
        : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)), is_own_(other.is_own_) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    /// Throws Error if there is none.
    static std::filesystem::path temporary_folder();
    /// A file with no name in that folder.
    static Descriptor temporary();

    /// It stays open when this is gone.
    static Descriptor borrowed(int number, std::string name);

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
    bool is_own_ = true;
};

}  // namespace traceevt
