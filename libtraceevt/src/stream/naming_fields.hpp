#pragma once

#include <array>
#include <traceevt/catalog.hpp>

#include "stream/type_sketch.hpp"

namespace traceevt {

/// The fields of scheduler events that give a pid its name.
class NamingFields {
public:
    struct Pair {
        /// Of a `pid_t`.
        std::uint32_t pid_offset;
        const Field* name;
    };

    /// With `counts`, only the types that it accepts.
    explicit NamingFields(const Catalog& catalog, const std::function<bool(const EventType&)>& counts = {});

    static bool names_tasks(const EventType& type);

    [[nodiscard]] const std::vector<const EventType*>& types() const { return types_; }
    [[nodiscard]] TypeSketch sketch() const { return sketch_; }
    [[nodiscard]] bool has(std::uint16_t id) const { return id == ids_[0] || id == ids_[1] || id == ids_[2]; }
    /// For a type that it lacks, those of some other.
    [[nodiscard]] const std::vector<Pair>& pairs_of(std::uint16_t id) const {
        return pairs_[static_cast<std::size_t>(id == ids_[1]) + 2 * static_cast<std::size_t>(id == ids_[2])];
    }

    /// Nothing if the record is too short.
    [[nodiscard]] std::optional<std::int32_t> pid_in(Bytes payload, const Pair& pair) const {
        if (payload.size() < std::uint64_t{pair.pid_offset} + sizeof(std::int32_t)) return std::nullopt;
        return kbuf::load<std::int32_t>(&payload[pair.pid_offset], order_);
    }

    template <class Visit>
    void for_each_name(std::uint16_t id, Bytes payload, const Visit& visit) const {
        if (!has(id)) return;
        for (const Pair& pair : pairs_of(id)) {
            const std::optional<std::int32_t> pid = pid_in(payload, pair);
            const std::optional<std::string_view> name = pair.name->text(payload);
            if (pid && name) visit(*pid, name->substr(0, kLongestName));
        }
    }

    static constexpr std::size_t kLongestName = 16;

private:
    ByteOrder order_;
    std::vector<const EventType*> types_;
    TypeSketch sketch_;
    /// A type that is missing has a number that is no id.
    std::array<std::uint32_t, 3> ids_{UINT32_MAX, UINT32_MAX, UINT32_MAX};
    /// A damaged file can give two types one id, which leads to the last entry.
    std::array<std::vector<Pair>, 4> pairs_;
};

}  // namespace traceevt
