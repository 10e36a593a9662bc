#include "names/btf.hpp"

#include <traceevt/error.hpp>

namespace traceevt {
namespace {

constexpr std::size_t kBtfHeaderSize = 24;
constexpr std::size_t kTypeSize = 12;
constexpr std::uint16_t kMagic = 0xeb9f;
constexpr std::uint32_t kAmbiguous = 0;
constexpr int kLongestChain = 32;
constexpr std::size_t kLongestName = 512;

Btf::Kind kind_in(std::uint32_t info) {
    return static_cast<Btf::Kind>(info >> 24 & 0x7fU);
}

/// The size of each of the items that follow a type.
std::size_t item_size(Btf::Kind kind) {
    using enum Btf::Kind;
    if (kind == Struct || kind == Union || kind == Section || kind == Enum64) return 12;
    return kind == Enum || kind == Prototype ? 8 : 0;
}

std::size_t extra_size(Btf::Kind kind) {
    using enum Btf::Kind;
    if (kind == Int || kind == Variable || kind == DeclarationTag) return 4;
    return kind == Array ? 12 : 0;
}

}  // namespace

Btf::Btf(std::string bytes, std::shared_ptr<const Btf> base) : bytes_(std::move(bytes)), base_(std::move(base)) {
    if (bytes_.starts_with("\177ELF")) throw Error("this is an ELF file, not BTF; use /sys/kernel/btf/vmlinux");
    if (bytes_.size() < kBtfHeaderSize) throw Error("this is not BTF: it is shorter than a BTF header");
    if (load<std::uint16_t>(as_bytes(bytes_).data(), order_) != kMagic) order_ = ByteOrder::Big;
    if (load<std::uint16_t>(as_bytes(bytes_).data(), order_) != kMagic) throw Error("this is not BTF: wrong magic");
    const std::uint64_t types = std::uint64_t{word(4)} + word(8);
    const std::uint64_t strings = std::uint64_t{word(4)} + word(16);
    if (types + word(12) > bytes_.size() || strings + word(20) > bytes_.size()) throw Error("the BTF is cut short");
    strings_ = std::string_view{bytes_}.substr(static_cast<std::size_t>(strings), word(20));
    // Only a file that stands alone has the empty string, at offset 0.
    if (strings_.starts_with('\0')) {
        base_.reset();
    } else if (base_) {
        first_id_ = static_cast<std::uint32_t>(base_->offsets_.size()) + 1;
    } else {
        throw Error("this is a module's BTF, which needs that of vmlinux before it");
    }
    find_types(static_cast<std::size_t>(types), static_cast<std::size_t>(types + word(12)));
}

void Btf::find_types(std::size_t start, std::size_t end) {
    for (std::size_t at = start; at != end;) {
        if (end - at < kTypeSize) throw Error("the BTF ends inside a type");
        const std::uint32_t info = word(at + 4);
        const Kind kind = kind_in(info);
        if (kind > Kind::Enum64) throw Error("the BTF has a type of an unknown kind");
        offsets_.push_back(static_cast<std::uint32_t>(at));
        at += kTypeSize + extra_size(kind) + item_size(kind) * (info & 0xffffU);
        if (at > end) throw Error("the BTF ends inside a type");
    }
}

std::uint32_t Btf::word(std::size_t offset) const {
    return load<std::uint32_t>(&as_bytes(bytes_)[offset], order_);
}

std::string_view Btf::string(std::uint32_t offset) const {
    if (base_ && offset < base_->strings_.size()) return base_->string(offset);
    const std::size_t own = offset - (base_ ? base_->strings_.size() : 0);
    return own < strings_.size() ? until_nul(strings_.substr(own, kLongestName)) : std::string_view{};
}

Btf::Type Btf::type(std::uint32_t id) const {
    if (id < first_id_) return base_ ? base_->type(id) : Type{};
    if (id - first_id_ >= offsets_.size()) return {};
    const std::size_t at = offsets_[id - first_id_];
    const std::uint32_t info = word(at + 4);
    Type type{.kind = kind_in(info), .name = string(word(at)), .count = info & 0xffffU, .id = id};
    const bool sized = type.is_enum() || type.kind == Kind::Int || type.kind == Kind::Struct ||
                       type.kind == Kind::Union || type.kind == Kind::Float;
    (sized ? type.size : type.target) = word(at + 8);
    if (type.kind == Kind::Int) type.is_signed = (word(at + kTypeSize) >> 24 & 1U) != 0;
    if (type.is_enum()) type.is_signed = info >> 31 != 0;
    if (type.kind == Kind::Array) {
        type.target = word(at + kTypeSize);
        type.count = word(at + kTypeSize + 8);
    }
    return type;
}

Btf::Type Btf::resolved(std::uint32_t id) const {
    for (int step = 0; step < kLongestChain; ++step) {
        const Type found = type(id);
        const bool alias = (found.kind >= Kind::Typedef && found.kind <= Kind::Restrict) || found.kind == Kind::TypeTag;
        if (!alias) return found;
        id = found.target;
    }
    return {};
}

std::vector<Btf::Item> Btf::items(const Type& type) const {
    if (item_size(type.kind) == 0) return {};
    if (type.id < first_id_) return base_->items(type);
    const std::size_t start = offsets_[type.id - first_id_];
    const bool has_bit_fields = word(start + 4) >> 31 != 0;
    std::vector<Item> items(type.count);
    std::size_t at = start + kTypeSize;
    for (Item& item : items) {
        item.name = string(word(at));
        if (type.kind == Kind::Enum) {
            item.value = narrowed(word(at + 4), 4, type.is_signed);
        } else if (type.kind == Kind::Enum64) {
            item.value = std::uint64_t{word(at + 8)} << 32 | word(at + 4);
        } else {
            item.type = word(at + 4);
            if (type.kind != Kind::Prototype) item.value = word(at + 8);
            if (has_bit_fields) {
                item.bits = static_cast<std::uint8_t>(item.value >> 24);
                item.value &= 0xffffffU;
            }
        }
        at += item_size(type.kind);
    }
    return items;
}

Btf::Index Btf::index_of(bool functions) const {
    Index index{offsets_.size() / (functions ? 2 : 8), functions ? &function_memory_ : &type_memory_};
    for (std::uint32_t i = 0; i < offsets_.size(); ++i) {
        const Kind kind = kind_in(word(offsets_[i] + 4));
        const bool named_type = (kind >= Kind::Struct && kind <= Kind::Enum) || kind == Kind::Typedef;
        if (functions ? kind != Kind::Function : !named_type) continue;
        const auto [entry, added] = index.try_emplace(string(word(offsets_[i])), first_id_ + i);
        // The kernel takes the first function of a name.
        if (!added && !functions) entry->second = kAmbiguous;
    }
    return index;
}

Btf::Constants Btf::all_constants() const {
    Constants constants{offsets_.size() / 4, &constant_memory_};
    for (std::uint32_t i = 0; i < offsets_.size(); ++i) {
        const Kind kind = kind_in(word(offsets_[i] + 4));
        if (kind != Kind::Enum && kind != Kind::Enum64) continue;
        const Type enumeration = type(first_id_ + i);
        for (const Item& item : items(enumeration)) {
            const Int128 value = enumeration.is_signed ? Int128{static_cast<std::int64_t>(item.value)} : item.value;
            const auto [entry, added] = constants.try_emplace(item.name, value);
            if (!added && entry->second != value) entry->second.reset();
        }
    }
    return constants;
}

std::optional<std::uint32_t> Btf::find(Kind kind, std::string_view name) const {
    const Index& index = kind == Kind::Function ? *functions_ : *named_types_;
    const auto found = index.find(name);
    if (found == index.end() || type(found->second).kind != kind) return std::nullopt;
    return found->second;
}

std::optional<Int128> Btf::constant(std::string_view name) const {
    const auto found = constants_->find(name);
    return found == constants_->end() ? std::nullopt : found->second;
}

}  // namespace traceevt
