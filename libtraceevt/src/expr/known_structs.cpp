// The structs that print formats look into, for a file that has no BTF.
#include "catalog/parts.hpp"
#include "expr/kernel_names.hpp"

namespace traceevt {
namespace {

/// KVM has moved these bits twice, and the words of the print format show which layout it is of.
std::string_view page_role_layout(const Catalog& catalog, std::string_view format) {
    if (format.contains("glevels")) return "word@0:32";
    if (format.contains("rwux"))
        return "word@0:32 level@0:4 has_4_byte_gpte@4:1 quadrant@5:2 direct@7:1 access@8:4 invalid@12:1 efer_nx@13:1 "
               "cr0_wp@14:1 ad_disabled@16:1";
    // Up to Linux 4.1 six unused bits followed the quadrant.
    const std::optional<Release> release = stated_release(catalog);
    if (format.contains("gpte") || format.contains("ad_disabled") || release >= Release{4, 2})
        return "word@0:32 level@0:4 cr4_pae@4:1 gpte_is_8_bytes@4:1 has_4_byte_gpte@4:1 quadrant@5:2 direct@7:1 "
               "access@8:3 invalid@11:1 nxe@12:1 efer_nx@12:1 cr0_wp@13:1 ad_disabled@16:1";
    return release ? "word@0:32 level@0:4 cr4_pae@4:1 quadrant@5:2 direct@13:1 access@14:3 invalid@17:1 nxe@18:1"
                   : "word@0:32 level@0:4 cr4_pae@4:1 quadrant@5:2";
}

}  // namespace

CType known_struct(std::string_view name, const Catalog& catalog, const EventType& type) {
    if (name == "drm_rect")
        return {.kind = CType::Kind::Struct, .size = 16, .layout = "x1@0:-32 y1@32:-32 x2@64:-32 y2@96:-32"};
    if (name == "kvm_mmu_page_role")
        return {.kind = CType::Kind::Struct, .size = 4, .layout = page_role_layout(catalog, type.print_format())};
    return {.kind = CType::Kind::Struct};
}

}  // namespace traceevt
