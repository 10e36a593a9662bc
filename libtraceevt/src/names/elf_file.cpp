#include "names/elf_file.hpp"

#include <traceevt/error.hpp>

#ifdef TRACEEVT_HAS_LIBELF

#include <gelf.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/bytes.hpp"
#include "base/lazy_library.hpp"
#include "base/strings.hpp"

namespace traceevt {
namespace {

struct Libelf : LazyLibrary {
    Libelf() : LazyLibrary("libelf.so.1", "naming a program's functions") { elf_version(EV_CURRENT); }

    TRACEEVT_LAZY_CALL(elf_version);
    TRACEEVT_LAZY_CALL(elf_begin);
    TRACEEVT_LAZY_CALL(elf_end);
    TRACEEVT_LAZY_CALL(elf_nextscn);
    TRACEEVT_LAZY_CALL(elf_getscn);
    TRACEEVT_LAZY_CALL(elf_getdata);
    TRACEEVT_LAZY_CALL(elf_getdata_rawchunk);
    TRACEEVT_LAZY_CALL(elf_getshdrstrndx);
    TRACEEVT_LAZY_CALL(elf_strptr);
    TRACEEVT_LAZY_CALL(gelf_getehdr);
    TRACEEVT_LAZY_CALL(gelf_getphdr);
    TRACEEVT_LAZY_CALL(gelf_getshdr);
    TRACEEVT_LAZY_CALL(gelf_getnote);
    TRACEEVT_LAZY_CALL(gelf_getsym);
    TRACEEVT_LAZY_CALL(gelf_getrela);
};

const Libelf& libelf() {
    static const Libelf library;
    return library;
}

class ElfReader {
public:
    struct Section {
        Elf_Scn* handle = nullptr;
        GElf_Shdr header{};
    };

    /// The path comes from a recording, and to open a device or a pipe could have effects.
    explicit ElfReader(const std::filesystem::path& path) {
        if (stat(path.c_str(), &status_) != 0 || !S_ISREG(status_.st_mode) || status_.st_size == 0) return;
        file_.reset(std::fopen(path.c_str(), "re"));
        if (file_) elf_ = {calls_->elf_begin(fileno(file_.get()), ELF_C_READ, nullptr), calls_->elf_end};
        if (!elf_ || calls_->gelf_getehdr(elf_.get(), &header_) == nullptr) {
            elf_.reset();
            return;
        }
        std::size_t names = 0;
        calls_->elf_getshdrstrndx(elf_.get(), &names);
        for (Section section; (section.handle = calls_->elf_nextscn(elf_.get(), section.handle)) != nullptr;) {
            if (calls_->gelf_getshdr(section.handle, &section.header) != nullptr)
                sections_.emplace(string_at(names, section.header.sh_name), section);
        }
    }

    [[nodiscard]] std::optional<ElfFile> facts(const std::filesystem::path& path) const {
        if (!elf_) return std::nullopt;
        ElfFile file{.path = path, .inode = status_.st_ino};
        GElf_Phdr segment;
        for (int i = 0; calls_->gelf_getphdr(elf_.get(), i, &segment) != nullptr; ++i) {
            if (segment.p_type == PT_LOAD)
                file.segments.push_back({segment.p_vaddr, segment.p_offset, segment.p_filesz});
            if (segment.p_type != PT_NOTE || !file.build_id.empty()) continue;
            file.build_id =
                build_id_in(calls_->elf_getdata_rawchunk(elf_.get(), static_cast<std::int64_t>(segment.p_offset),
                                                         at_most(UINT16_MAX, segment.p_filesz), ELF_T_NHDR));
        }
        if (std::string id = build_id_in(data_of(".note.gnu.build-id")); !id.empty()) file.build_id = std::move(id);
        if (const Elf_Data* link = data_of(".gnu_debuglink"))
            file.debug_link = until_nul({static_cast<const char*>(link->d_buf), link->d_size});
        return file;
    }

    /// By address. A symbol with no size is given the rest of its section, so that the next one ends it.
    void add_symbols(std::string_view table, std::vector<CodeSymbols::Entry>& entries) const {
        Elf_Data* data = data_of(table);
        GElf_Sym symbol;
        for (int i = 0; data != nullptr && calls_->gelf_getsym(data, i, &symbol) != nullptr; ++i) {
            const std::string_view name = string_at(sections_.at(table).header.sh_link, symbol.st_name);
            GElf_Shdr home;
            if (name.empty() || name[0] == '$' || symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE ||
                calls_->gelf_getshdr(calls_->elf_getscn(elf_.get(), symbol.st_shndx), &home) == nullptr ||
                (home.sh_flags & SHF_EXECINSTR) == 0 || GELF_ST_TYPE(symbol.st_info) == STT_SECTION)
                continue;
            // The low bit marks Thumb code.
            const std::uint64_t start = symbol.st_value & ~std::uint64_t{header_.e_machine == EM_ARM};
            entries.push_back({start, symbol.st_size != 0 ? start + symbol.st_size : home.sh_addr + home.sh_size,
                               std::string{name}, rank_of(symbol, name)});
        }
    }

    /// The stubs through which other files are called have no symbols. They lie in the order of their relocations.
    void add_stubs(std::vector<CodeSymbols::Entry>& entries) const {
        const bool has_second = sections_.contains(".plt.sec");
        const auto table = sections_.find(has_second ? ".plt.sec" : ".plt");
        const unsigned machine = header_.e_machine;
        if (table == sections_.end()) return;
        if (machine != EM_X86_64 && machine != EM_AARCH64 && machine != EM_S390) return;
        std::vector<GElf_Rela> relocations = relocations_in(".rela.plt");
        std::ranges::sort(relocations, {}, &GElf_Rela::r_offset);
        const auto has_no_symbol = [](const GElf_Rela& relocation) { return GELF_R_SYM(relocation.r_info) == 0; };
        const CodeSymbols functions =
            std::ranges::any_of(relocations, has_no_symbol) ? CodeSymbols{entries} : CodeSymbols{};
        const std::uint64_t size = machine == EM_S390 ? 32 : 16;
        const GElf_Shdr& stubs = table->second.header;
        std::uint64_t start = stubs.sh_addr + (has_second ? 0 : machine == EM_X86_64 ? 16 : 32);
        if (!has_second) entries.push_back({stubs.sh_addr, start, ".plt"});
        for (const GElf_Rela& relocation : relocations) {
            std::string name{name_of(relocation)};
            // One with no symbol has the address of a function of this file, which picks the real one.
            if (const auto* own =
                    name.empty() ? functions.find(static_cast<std::uint64_t>(relocation.r_addend)) : nullptr)
                name = own->name;
            if (!name.empty() && start + size <= stubs.sh_addr + stubs.sh_size)
                entries.push_back({start, start + size, name + "@plt"});
            start += size;
        }
    }

    /// On x86-64, a function whose address is also taken has its stub apart: a jump through a slot that names it.
    void add_jump_stubs(std::vector<CodeSymbols::Entry>& entries) const {
        const Elf_Data* stubs = header_.e_machine == EM_X86_64 ? data_of(".plt.got") : nullptr;
        if (stubs == nullptr) return;
        std::map<std::uint64_t, std::string_view> slots;
        for (const GElf_Rela& relocation : relocations_in(".rela.dyn")) {
            if (GELF_R_TYPE(relocation.r_info) == R_X86_64_GLOB_DAT) slots[relocation.r_offset] = name_of(relocation);
        }
        const std::string_view code{static_cast<const char*>(stubs->d_buf), stubs->d_size};
        const GElf_Shdr& section = sections_.at(".plt.got").header;
        const std::size_t size = section.sh_entsize == 16 ? 16 : 8;
        for (std::size_t at = 0; at + size <= code.size(); at += size) {
            const std::size_t jump = code.substr(at, size - 4).find("\xff\x25");
            if (jump == std::string_view::npos) continue;
            const auto distance = load<std::int32_t>(as_bytes(code).data() + at + jump + 2, ByteOrder::Little);
            const std::uint64_t start = section.sh_addr + at;
            const auto slot = slots.find(start + jump + 6 + static_cast<std::uint64_t>(distance));
            if (slot != slots.end()) entries.push_back({start, start + size, std::string{slot->second} + "@plt"});
        }
    }

private:
    [[nodiscard]] std::vector<GElf_Rela> relocations_in(std::string_view section) const {
        std::vector<GElf_Rela> relocations;
        Elf_Data* data = data_of(section);
        GElf_Rela next;
        for (int i = 0; data != nullptr && calls_->gelf_getrela(data, i, &next) != nullptr; ++i)
            relocations.push_back(next);
        return relocations;
    }

    [[nodiscard]] std::string_view name_of(const GElf_Rela& relocation) const {
        GElf_Sym symbol;
        if (calls_->gelf_getsym(data_of(".dynsym"), static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol) ==
            nullptr)
            return "";
        return string_at(sections_.at(".dynsym").header.sh_link, symbol.st_name);
    }

    /// perf's order among aliases, so that both tools say `read` and not `__libc_read`.
    static std::uint32_t rank_of(const GElf_Sym& symbol, std::string_view name) {
        const unsigned binding = GELF_ST_BIND(symbol.st_info);
        std::uint32_t rank = 0;
        for (const bool is_better : {symbol.st_size != 0, GELF_ST_TYPE(symbol.st_info) != STT_NOTYPE,
                                     binding != STB_WEAK, binding == STB_GLOBAL})
            rank = rank << 1 | static_cast<std::uint32_t>(is_better);
        const std::size_t underscores = std::min<std::size_t>(name.find_first_not_of('_'), 255);
        return static_cast<std::uint32_t>(rank << 24 | (255 - underscores) << 16 | at_most(UINT16_MAX, name.size()));
    }

    [[nodiscard]] std::string_view string_at(std::size_t table, std::size_t offset) const {
        const char* text = calls_->elf_strptr(elf_.get(), table, offset);
        return text == nullptr ? "" : text;
    }

    [[nodiscard]] Elf_Data* data_of(std::string_view name) const {
        const auto found = sections_.find(name);
        Elf_Data* data = found == sections_.end() ? nullptr : calls_->elf_getdata(found->second.handle, nullptr);
        return data != nullptr && data->d_buf != nullptr ? data : nullptr;
    }

    [[nodiscard]] std::string build_id_in(Elf_Data* notes) const {
        GElf_Nhdr note;
        std::size_t name = 0;
        std::size_t body = 0;
        for (std::size_t at = 0;
             notes != nullptr && (at = calls_->gelf_getnote(notes, at, &note, &name, &body)) != 0;) {
            const std::string_view bytes{static_cast<const char*>(notes->d_buf), notes->d_size};
            if (note.n_type == NT_GNU_BUILD_ID && until_nul(bytes.substr(name, note.n_namesz)) == "GNU")
                return in_hex(bytes.substr(body, note.n_descsz));
        }
        return "";
    }

    const Libelf* calls_ = &libelf();
    struct stat status_{};
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, nullptr};
    GElf_Ehdr header_{};
    std::map<std::string_view, Section> sections_;
};

}  // namespace

std::optional<ElfFile> open_elf(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) ? ElfReader{path}.facts(path) : std::nullopt;
}

CodeSymbols symbols_of(const ElfFile& code, const ElfFile* debug) {
    std::vector<CodeSymbols::Entry> entries;
    const ElfReader reader{code.path};

    reader.add_symbols(".dynsym", entries);
    reader.add_symbols(".symtab", entries);
    if (debug != nullptr) ElfReader{debug->path}.add_symbols(".symtab", entries);
    reader.add_stubs(entries);
    reader.add_jump_stubs(entries);
    // A file of debug information has the same addresses, but not the same offsets.
    for (CodeSymbols::Entry& entry : entries) {
        const auto home = std::ranges::find_if(code.segments, [&](const ElfFile::Segment& segment) {
            return entry.start - segment.address < segment.size;
        });
        const std::uint64_t size = home == code.segments.end() ? 0 : entry.end - entry.start;
        entry.start = size == 0 ? UINT64_MAX : entry.start - home->address + home->offset;
        entry.end = entry.start + size;
    }
    return CodeSymbols{std::move(entries)};
}

}  // namespace traceevt

#else

namespace traceevt {

std::optional<ElfFile> open_elf(const std::filesystem::path& /*path*/) {
    throw Error("this build has no libelf");
}

CodeSymbols symbols_of(const ElfFile& /*code*/, const ElfFile* /*debug*/) {
    return {};
}

}  // namespace traceevt

#endif
