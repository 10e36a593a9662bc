#ifdef TRACEEVT_HAS_LIBIPT

#include "input/pt/code_images.hpp"

#include "base/limits.hpp"

namespace traceevt::pt {
namespace {

/// A trace that starts at the block and says nothing more: PSB, MODE.Exec, FUP and PSBEND.
std::string packets_to_start(const pt_block& block) {
    std::string packets;
    for (int i = 0; i < 8; ++i) packets += "\x02\x82";
    packets += block.mode == ptem_64bit ? "\x99\x01" : block.mode == ptem_32bit ? "\x99\x02" : std::string{"\x99", 2};
    packets += '\xdd';
    append_integer(packets, block.ip, ByteOrder::Little);
    return packets + "\x02\x23";
}

}  // namespace

CodeImages::CodeImages(const HardwareTrace& trace)
    : trace_(&trace), sections_(owned(ipt_->pt_iscache_alloc(nullptr), ipt_->pt_iscache_free)) {
    // Of address space. A section that is mapped anew has forgotten its blocks.
    ipt_->pt_iscache_set_limit(sections_.get(), 1024 * limits::kMiB);
}

void CodeImages::add(const ElfFile& file, std::uint64_t offset, std::uint64_t size, std::uint64_t address) {
    const int section = ipt_->pt_iscache_add_file(sections_.get(), file.path.c_str(), offset, size, address);
    if (section > 0) ipt_->pt_image_add_cached(image_, sections_.get(), section, nullptr);
}

pt_image* CodeImages::image_of(const perf::AddressSpace* space) {
    constexpr std::size_t kMostImages = 1024;
    if (const auto known = images_.find(space); known != images_.end()) return image_ = known->second.get();
    if (images_.size() == kMostImages) images_.clear();
    image_ = images_.emplace(space, owned(ipt_->pt_image_alloc(nullptr), ipt_->pt_image_free)).first->second.get();
    if (const std::optional<ElfFile>& core = trace_->kernel_core) {
        for (const ElfFile::Segment& segment : core->segments)
            add(*core, segment.offset, segment.size, segment.address);
    }
    if (space == nullptr) return image_;
    for (const auto& [last, mapping] : space->mappings()) {
        if (const ElfFile* file = mapping.file->elf()) add(*file, mapping.offset, mapping.size, mapping.start);
    }
    return image_;
}

const CodeImages::Shape* CodeImages::find_shape(Key key, const pt_block& block) {
    if (const auto known = shapes_.find(key); known != shapes_.end()) return &known->second;
    const std::string packets = packets_to_start(block);
    const pt_config config = config_for(packets);
    const auto decoder = owned(ipt_->pt_insn_alloc_decoder(&config), ipt_->pt_insn_free_decoder);
    ipt_->pt_insn_set_image(decoder.get(), image_);
    Shape shape{.end = block.ip};
    int status = ipt_->pt_insn_sync_forward(decoder.get());
    while (shape.offsets.size() < block.ninsn) {
        for (pt_event event; status >= 0 && (status & pts_event_pending) != 0;)
            status = ipt_->pt_insn_event(decoder.get(), &event, sizeof event);
        // The last may need packets that are not there, but it is delivered before that shows.
        pt_insn instruction{};
        status = ipt_->pt_insn_next(decoder.get(), &instruction, sizeof instruction);
        if (instruction.size == 0 || instruction.ip != shape.end) return nullptr;
        shape.offsets.push_back(static_cast<std::uint32_t>(instruction.ip - block.ip));
        shape.end += instruction.size;
        shape.last = instruction.iclass;
    }
    return &shapes_.emplace(key, std::move(shape)).first->second;
}

}  // namespace traceevt::pt

#endif
