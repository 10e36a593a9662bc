#pragma once

#include "base/cache.hpp"
#include "input/perf/sample_walk.hpp"

namespace traceevt {

/// Makes the payloads of schema/sample_fields.hpp.
class SamplePayloads {
public:
    /// Without `with_names`, the fields that come from the maps are left blank.
    SamplePayloads(const Capture& capture, bool with_names) : capture_(&capture), with_names_(with_names) {}

    /// It is valid until the next call.
    Bytes of(const perf::Item& item, const perf::AddressSpace& kernel);

private:
    struct Place {
        std::optional<std::string_view> function;
        std::string_view file;
        std::uint64_t offset = 0;
    };

    const Place& place_of(std::uint64_t key, const perf::AddressSpace& kernel);
    void add_text(std::uint32_t field, std::optional<std::string_view> text);

    const Capture* capture_;
    bool with_names_;
    std::vector<char> bytes_;
    std::size_t size_ = 0;
    /// Most samples hit an address that was hit before.
    Cache<Place> recent_;
};

}  // namespace traceevt
