#pragma once

#include <deque>

#include "base/lazy.hpp"
#include "stream/plan.hpp"

namespace traceevt::perfetto {

/// Which events may make tracks in Perfetto. A second instance's copy would garble them, and slices whose exits were
/// not recorded would nest without end. Such events are written as generic ones. For any thread.
class TrackSources {
public:
    explicit TrackSources(const Plan& plan);

    [[nodiscard]] bool makes_tracks(std::uint16_t type, const Lane& lane) const;

private:
    /// The instance whose events of one type count, or null if none does. It is looked for when one is first seen.
    using Source = Lazy<const Instance*>;

    std::deque<Source> sources_;
    /// By id. Null for a type that needs no care.
    std::vector<const Source*> of_type_;
};

}  // namespace traceevt::perfetto
