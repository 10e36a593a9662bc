#include "schema/c_types.hpp"

#include <array>
#include <string>

#include "base/strings.hpp"

namespace traceevt {
namespace {

constexpr std::uint8_t kLong = 0;

struct Typedefs {
    std::uint8_t size;
    bool is_signed;
    std::string_view names;
};

// Only typedefs that are the same in every architecture and configuration.
constexpr std::array<Typedefs, 10> kTypedefs{{
    {1, false, " u8 __u8 uint8_t u_int8_t u_char unchar bool _Bool blk_status_t "},
    {1, true, " s8 __s8 int8_t "},
    {2, false, " u16 __u16 uint16_t u_int16_t ushort u_short __le16 __be16 __sum16 umode_t sa_family_t "},
    {2, true, " s16 __s16 int16_t "},
    {4, false,
     " u32 __u32 uint32_t u_int32_t uint u_int __le32 __be32 __wsum dev_t uid_t gid_t qid_t gfp_t fmode_t blk_opf_t"
     " vm_fault_t isolate_mode_t req_flags_t OM_uint32 "},
    {4, true, " s32 __s32 int32_t pid_t clockid_t timer_t mqd_t key_t key_serial_t rwf_t __kernel_rwf_t "},
    {8, false, " u64 __u64 uint64_t u_int64_t __le64 __be64 "},
    {8, true, " s64 __s64 int64_t loff_t ktime_t time64_t "},
    {kLong, false, " size_t ulong u_long uintptr_t pgoff_t vm_flags_t cpumask_t "},
    {kLong, true, " ssize_t off_t ptrdiff_t intptr_t "},
}};

bool is_listed(std::string_view list, std::string_view word) {
    if (word.empty()) return false;
    for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
        if (at > 0 && list[at - 1] == ' ' && list.substr(at + word.size()).starts_with(' ')) return true;
    }
    return false;
}

}  // namespace

bool is_integer_keyword(std::string_view word) {
    return is_listed(" char short int long signed unsigned __signed__ ", word);
}

bool is_qualifier(std::string_view word) {
    return is_listed(" const volatile static register restrict __user __force __iomem __rcu __extension__ ", word);
}

std::optional<IntegerType> integer_type(std::string_view words, std::uint8_t long_size) {
    std::optional<IntegerType> type;
    std::optional<bool> stated_sign;
    int longs = 0;
    for (const std::string_view word : split(words, ' ')) {
        if (is_qualifier(word)) continue;
        if (!is_integer_keyword(word)) {
            for (const Typedefs& group : kTypedefs) {
                if (is_listed(group.names, word)) {
                    return IntegerType{group.size == kLong ? long_size : group.size, group.is_signed};
                }
            }
            return std::nullopt;
        }
        if (!type) type.emplace();
        if (word == "char") *type = {1, false};
        if (word == "short") type->size = 2;
        if (word == "long") type->size = ++longs == 1 ? long_size : 8;
        if (word.contains("signed")) stated_sign = word != "unsigned";
    }
    if (type && stated_sign) type->is_signed = *stated_sign;
    return type;
}

}  // namespace traceevt
