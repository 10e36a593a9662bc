#pragma once

#include <traceevt/stats.hpp>

#include "analysis/distribution.hpp"
#include "values/field_text.hpp"

namespace traceevt {

/// The distribution of one number field, over all types that have it.
class FieldDistribution {
public:
    /// Throws Error if no type that the Plan keeps has such a number. Both must outlive it.
    FieldDistribution(const Plan& plan, Environments& environments, const std::string& field);

    void see(const Record& record);
    [[nodiscard]] FieldHistogram result();

private:
    /// The values of one sign, without it.
    struct Side {
        void add(std::uint64_t value);
        void double_the_step();
        [[nodiscard]] std::vector<FieldHistogram::Bucket> buckets(bool are_single, bool may_have_equal_steps);

        Distribution values;
        /// Counts by `value >> shift`, in order. The step doubles whenever they are too many.
        std::vector<std::pair<std::uint64_t, std::uint64_t>> bins;
        unsigned shift = 0;
    };

    [[nodiscard]] FieldHistogram::Number at_rank(std::uint64_t rank) const;

    const Plan* plan_;
    FieldTexts fields_;
    FieldHistogram result_;
    Side negative_;
    Side others_;
};

}  // namespace traceevt
