#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "base/bytes.hpp"

namespace traceevt {

/// A task's name as the kernel keeps it.
class Comm {
public:
    Comm() = default;
    explicit Comm(std::string_view text) { text.copy(text_.data(), text_.size()); }

    [[nodiscard]] std::string_view view() const { return until_nul({text_.data(), text_.size()}); }

private:
    std::array<char, 16> text_{};
};

/// Which task had each CPU, as far back as anyone still needs to know.
class CpuHistory {
public:
    /// The time that one task had one CPU.
    struct Turn {
        std::uint32_t cpu = 0;
        std::int32_t pid = 0;
        Comm name;
        std::uint64_t length = 0;
    };

    void see_switch(std::uint32_t cpu, std::uint64_t time, std::int32_t previous, Comm previous_name, std::int32_t next,
                    Comm next_name);
    /// Adds what ran on a CPU between two times that have passed, one entry for each task, and returns how much of
    /// that time is not known.
    std::uint64_t add_turns(std::uint32_t cpu, std::uint64_t from, std::uint64_t to, std::vector<Turn>& turns) const;

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Forgets what ended before `time`, and the older half if that leaves too much.
    void forget_before(std::uint64_t time);

private:
    struct Switch {
        std::uint64_t time = 0;
        std::int32_t previous = 0;
        Comm previous_name;
    };
    struct Cpu {
        std::deque<Switch> switches;
        std::uint64_t known_from = 0;
        std::optional<std::int32_t> current;
        Comm current_name;
    };

    void forget_oldest(Cpu& cpu);

    std::vector<Cpu> cpus_;
    std::size_t size_ = 0;
};

}  // namespace traceevt
