#pragma once

#include "stream/pipeline.hpp"

namespace traceevt {

/// For the Plan's record that is nearest the time. Nothing if it has none.
std::optional<Explanation> explain_nearest(const Plan& plan, std::uint64_t time, const DamageHandler& on_damage);
std::string explanation_text(const Explanation& explanation, const Capture& capture);

}  // namespace traceevt
