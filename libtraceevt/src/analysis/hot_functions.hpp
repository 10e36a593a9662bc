#pragma once

#include <traceevt/stats.hpp>

#include "base/cache.hpp"
#include "stream/environments.hpp"
#include "stream/sample.hpp"

namespace traceevt {

/// The weight of samples by function, for each event type apart.
class HotFunctions {
public:
    explicit HotFunctions(Environments& environments) : environments_(&environments) {}

    void see(const SamplePart& sample, std::uint16_t type, std::uint32_t boot);
    [[nodiscard]] std::vector<Stats::Sampled> rows() const;

private:
    struct Function {
        Stats::Sampled row;
        /// The number of the last sample that it was in, so that recursion counts once.
        std::uint64_t last_sample = 0;
    };

    Function& function_of(std::uint64_t key, std::uint16_t type, std::uint32_t boot);

    Environments* environments_;
    std::uint64_t samples_ = 0;
    /// By type, and the key at which the function starts.
    std::map<std::pair<std::uint16_t, std::uint64_t>, Function> functions_;
    Cache<Function*, 18> recent_;
};

}  // namespace traceevt
