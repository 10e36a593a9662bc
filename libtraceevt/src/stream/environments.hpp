// The one place where an instance's boot and clock reach the printing of its events.
#pragma once

#include "print/environment.hpp"
#include "stream/plan.hpp"

namespace traceevt {

inline Environment environment_of(const Capture& capture, const Instance& instance, Dialect dialect) {
    return {capture.catalog, dialect, capture.unit(instance), instance.earlier_boot()};
}

/// The same for an entry of `Plan::boots`. It also knows the guests that are among the plan's captures.
Environment environment_of(const Plan& plan, std::size_t boot, Dialect dialect);

/// For each of `Plan::boots`, the first that differs from it in nothing but the names of tasks. Files that were
/// recorded on one running kernel can thus do with one set of symbols and compiled formats.
std::vector<std::uint32_t> first_boots_alike(const Plan& plan);

/// A table that is damaged in the first of those is so in the others too. This reads theirs, so that each file is
/// named.
void find_shared_damage(const Plan& plan, std::span<const std::uint32_t> first_alike);

/// One thread's Environments for a Plan, each made when it is first needed.
class Environments {
public:
    Environments(const Plan& plan, Dialect dialect) : plan_(&plan), dialect_(dialect), made_(plan.boots.size()) {}

    Environment& of(std::size_t boot) {
        if (!made_[boot]) made_[boot] = std::make_unique<Environment>(environment_of(*plan_, boot, dialect_));
        return *made_[boot];
    }

private:
    const Plan* plan_;
    Dialect dialect_;
    std::vector<std::unique_ptr<Environment>> made_;
};

}  // namespace traceevt
