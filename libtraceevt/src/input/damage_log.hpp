#pragma once

#include <algorithm>
#include <mutex>
#include <traceevt/error.hpp>
#include <vector>

namespace traceevt {

/// Damage outside the records. Tables are read on first use, by any thread, so it can grow after a file is opened.
class DamageLog {
public:
    void add(Damage damage) {
        constexpr std::size_t kMostKept = 1000;
        const std::scoped_lock lock{mutex_};
        const auto same = [&](const Damage& other) {
            return other.offset == damage.offset && other.cause == damage.cause;
        };
        if (entries_.size() < kMostKept && std::ranges::none_of(entries_, same)) entries_.push_back(std::move(damage));
    }

    /// `what` names the part that could not be read.
    void add(const Error& error, const std::string& what, Damage::Kind kind = Damage::Kind::Metadata) {
        if (error.kind() == Error::Kind::Truncated) kind = Damage::Kind::Truncated;
        add({.kind = kind, .file = error.file(), .offset = error.offset(), .cause = what + ": " + error.cause()});
    }

    /// Runs `read`, and logs the Error that it throws, if any. True if there is none.
    template <class Read>
    bool attempt(const std::string& what, const Read& read) {
        try {
            read();
            return true;
        } catch (const Error& error) {
            add(error, what);
            return false;
        }
    }

    template <class NewName>
    void rename(const NewName& new_name) {
        const std::scoped_lock lock{mutex_};
        for (Damage& damage : entries_) damage.file = new_name(damage.file);
    }

    [[nodiscard]] std::vector<Damage> entries() const {
        const std::scoped_lock lock{mutex_};
        return entries_;
    }

private:
    mutable std::mutex mutex_;
    std::vector<Damage> entries_;
};

}  // namespace traceevt
