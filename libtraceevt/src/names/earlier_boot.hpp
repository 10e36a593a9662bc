#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

namespace traceevt {

class SymbolTable;

/// A persistent buffer holds the addresses of an earlier boot. This moves them to where the same code is now.
class EarlierBoot {
public:
    /// Where the kernel itself is now, as far as that is known.
    struct KernelImage {
        std::optional<std::uint64_t> start;
        std::optional<std::uint64_t> end;
    };

    /// Takes the instance's `last_boot_info`, and the present `/proc/modules`.
    EarlierBoot(std::string_view last_boot_info, std::string_view modules, KernelImage kernel_image);

    /// Whether the buffer is of the present boot after all.
    static bool is_current(std::string_view last_boot_info);
    /// Nothing for an address in a module that is no longer loaded.
    [[nodiscard]] std::optional<std::uint64_t> moved(std::uint64_t address) const;

private:
    std::map<std::uint64_t, std::optional<std::uint64_t>> bases_;  // Earlier base to present base.
};

/// Nothing if the buffer is of the present boot. `symbols` are the present kernel's.
std::optional<EarlierBoot> earlier_boot_of(std::string_view last_boot_info, std::string_view modules,
                                           const SymbolTable& symbols);

/// Where an address of a record is in the running kernel. `boot` is null for a record of the present boot.
inline std::optional<std::uint64_t> present_address(const EarlierBoot* boot, std::uint64_t address) {
    return boot == nullptr ? address : boot->moved(address);
}

}  // namespace traceevt
