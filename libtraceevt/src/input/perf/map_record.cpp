#include "input/perf/map_record.hpp"

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace traceevt::perf {

std::optional<MapRecord> map_in(const RawRecord& record, ByteOrder order) {
    constexpr std::uint16_t kIsData = 1U << 13;
    constexpr std::uint16_t kHasBuildId = 1U << 14;
    if ((record.type != Map && record.type != Map2) || record.mode() == Mode::Other) return std::nullopt;
    Words words{record.body, order};
    MapRecord map{.pid = static_cast<std::int32_t>(words.u32()),
                  .is_kernels = record.mode() == Mode::Kernel,
                  .is_code = (record.misc & kIsData) == 0};
    words.u32();
    map.start = words.u64();
    map.size = std::min(words.u64(), UINT64_MAX - map.start);
    map.offset = words.u64();
    if (record.type == Map2) {
        Words identity{words.take(24), order};
        if ((record.misc & kHasBuildId) != 0) {
            const std::uint64_t size = identity.number(1);
            identity.take(3);
            map.build_id = in_hex(as_text(identity.take(size)));
        } else {
            identity.u64();
            map.inode = identity.u64();
        }
        words.u64();
    }
    map.path = until_nul(as_text(words.rest())).substr(0, limits::kFunctionName);
    map.is_kernels = map.is_kernels || map.path.starts_with(kKernelPath);
    return words.is_short() || map.size == 0 ? std::nullopt : std::optional{std::move(map)};
}

}  // namespace traceevt::perf
