#include "input/pt/decoder.hpp"

#ifdef TRACEEVT_HAS_LIBIPT

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "input/pt/code_images.hpp"

namespace traceevt::pt {
namespace {

/// What both ways of decoding share.
class StretchDecoder : public Decoder {
public:
    explicit StretchDecoder(const HardwareTrace& its_trace) : trace(&its_trace) { allow_for_errata(processor_); }

    void decode(const Stretch& its_stretch, std::vector<Step>& its_steps) final {
        stretch = &its_stretch;
        steps = &its_steps;
        ticks_ = 0;
        time_ = stretch->time;
        moment = trace->history.at(trace->queues[stretch->queue], time_);
        if (stretch->follows_gap) add(Step::Kind::Loss);
        const std::string packets = bytes_of(*trace, stretch->pieces);
        if (packets.empty()) return add(Step::Kind::Loss);
        pt_config config = config_for(packets);
        config.cpuid_0x15_eax = trace->crystal_ticks;
        config.cpuid_0x15_ebx = trace->counter_ticks;
        config.mtc_freq = trace->mini_time_shift;
        config.nom_freq = trace->nominal_ratio;
        config.cpu = processor_.cpu;
        config.errata = processor_.errata;
        walk(config);
    }

protected:
    virtual void walk(pt_config& config) = 0;

    /// True if the task or its maps may have changed.
    bool advance_to(std::uint64_t ticks) {
        if (!trace->clock.is_known || ticks == 0 || ticks == ticks_) return false;
        ticks_ = ticks;
        time_ = std::max(time_, trace->clock.time(ticks, stretch->reference));
        if (time_ < moment.until) return false;
        moment = trace->history.at(trace->queues[stretch->queue], time_);
        return true;
    }

    [[nodiscard]] std::uint64_t now() const { return time_; }
    void add(Step::Kind kind, std::uint64_t ip = 0, std::uint64_t to = 0) const {
        // Member by member: a copy of a whole Step would wait for the small stores that made it.
        Step& step = steps->emplace_back();
        step.time = time_;
        step.ip = ip;
        step.to = to;
        step.task = moment.task;
        step.kind = kind;
    }

    const HardwareTrace* trace;
    const Libipt* ipt = &libipt();
    const Stretch* stretch = nullptr;
    std::vector<Step>* steps = nullptr;
    History::Moment moment;

private:
    /// perf names the processor as `GenuineIntel-6-4E-3`, and older versions as `GenuineIntel,6,78,3`.
    void allow_for_errata(pt_config& config) const {
        const std::string& name = trace->file->processor;
        const bool is_old = name.contains(',');
        const std::vector<std::string_view> parts = split(name, is_old ? ',' : '-');
        if (parts.size() < 4 || parts[0] != "GenuineIntel") return;
        const auto number = [&](std::size_t i) {
            return parse_integer<std::uint8_t>(parts[i], is_old || i == 1 ? 10 : 16).value_or(0);
        };
        config.cpu = {pcv_intel, number(1), number(2), number(3)};
        ipt->pt_cpu_errata(&config.errata, &config.cpu);
    }

    pt_config processor_{};
    std::uint64_t ticks_ = 0;
    std::uint64_t time_ = 0;
};

/// Gives the addresses that packets hold, and needs no code.
class AddressDecoder final : public StretchDecoder {
public:
    using StretchDecoder::StretchDecoder;

private:
    void walk(pt_config& config) override {
        config.end = std::min(config.end, config.begin + stretch->size);
        const auto decoder = owned(ipt->pt_pkt_alloc_decoder(&config), ipt->pt_pkt_free_decoder);
        is_after_source_ = false;
        crystal_.reset();
        while (ipt->pt_pkt_sync_forward(decoder.get()) >= 0) {
            pt_packet packet;
            int status = 0;
            while ((status = ipt->pt_pkt_next(decoder.get(), &packet, sizeof packet)) >= 0) see(packet);
            if (status == -pte_eos) return;
            add(Step::Kind::Loss);
        }
    }

    void see(const pt_packet& packet) {
        // An interrupt's source and target are one branch, which has the time of its end.
        if (is_after_source_ && (packet.type == ppt_tip || packet.type == ppt_tip_pgd)) steps->back().time = now();
        if (packet.type != ppt_mtc && packet.type != ppt_pad && packet.type != ppt_pip && packet.type != ppt_mode &&
            packet.type != ppt_cyc)
            is_after_source_ = false;
        switch (packet.type) {
            case ppt_psb: ip_ = 0; return;
            case ppt_ovf: ip_ = 0; return add(Step::Kind::Loss);
            case ppt_tsc:
                ticks_ = packet.payload.tsc.tsc;
                crystal_.reset();
                advance_to(ticks_);
                return;
            case ppt_tma:
                crystal_ = packet.payload.tma.ctc;
                crystal_count_ = 0;
                ticks_ -= packet.payload.tma.fc;
                crystal_bits_ = 16;
                return;
            case ppt_mtc: return see_mini_time(packet.payload.mtc.ctc);
            case ppt_tip:
            case ppt_tip_pge:
            case ppt_tip_pgd:
            case ppt_fup: return see_address(packet);
            default: return;
        }
    }

    /// This has 8 bits of the crystal's count, and the packet that tied the count to the time had the low 16.
    void see_mini_time(std::uint8_t bits) {
        if (!crystal_ || trace->crystal_ticks == 0) return;
        const unsigned shift = trace->mini_time_shift;
        const std::uint64_t range = std::uint64_t{1} << std::min(shift + 8, std::exchange(crystal_bits_, 64));
        const std::uint64_t now = std::uint64_t{bits} << shift;
        crystal_count_ += (now - *crystal_ - 1) % range + 1;
        crystal_ = now;
        advance_to(ticks_ + crystal_count_ * trace->counter_ticks / trace->crystal_ticks);
    }

    void see_address(const pt_packet& packet) {
        const pt_packet_ip& given = packet.payload.ip;

        if (given.ipc == pt_ipc_suppressed) return;
        const unsigned size = given.ipc == pt_ipc_update_16   ? 2
                              : given.ipc == pt_ipc_update_32 ? 4
                              : given.ipc == pt_ipc_full      ? 8
                                                              : 6;
        const std::uint64_t mask = narrowed(UINT64_MAX, size, false);
        ip_ = given.ipc == pt_ipc_sext_48 ? narrowed(given.ip, size, true) : (ip_ & ~mask) | (given.ip & mask);
        is_after_source_ = packet.type == ppt_fup;
        if (packet.type != ppt_tip_pgd) add(Step::Kind::Address, ip_);
    }

    std::uint64_t ip_ = 0;

    bool is_after_source_ = false;
    std::uint64_t ticks_ = 0;
    std::optional<std::uint64_t> crystal_;
    std::uint64_t crystal_count_ = 0;
    unsigned crystal_bits_ = 16;
};

/// Follows the code.
class FlowDecoder final : public StretchDecoder {
public:
    explicit FlowDecoder(const HardwareTrace& its_trace) : StretchDecoder(its_trace), images_(its_trace) {}

private:
    void walk(pt_config& config) override {
        config.flags.variant.block.end_on_call = 1;
        config.flags.variant.block.end_on_jump = 1;
        const auto decoder = owned(ipt->pt_blk_alloc_decoder(&config), ipt->pt_blk_free_decoder);
        decoder_ = decoder.get();
        ipt->pt_blk_set_image(decoder_, images_.image_of(moment.space));
        blocks_left_ = limits::kHardwareBlocks;
        for (std::optional<std::uint64_t> last; blocks_left_ != 0;) {
            const int status = ipt->pt_blk_sync_forward(decoder_);
            std::uint64_t offset = 0;
            if (status == -pte_eos || ipt->pt_blk_get_sync_offset(decoder_, &offset) < 0) return;
            if (offset >= stretch->size || std::exchange(last, offset) == offset) return;
            shape_ = nullptr;
            if (follow(status) == -pte_eos) return;
            add(Step::Kind::Loss);
        }
    }

    void set_time(std::uint64_t ticks) {
        if (advance_to(ticks)) ipt->pt_blk_set_image(decoder_, images_.image_of(moment.space));
    }

    /// Gives the fault that stopped it.
    int follow(int status) {
        while (status >= 0) {
            if ((status & pts_event_pending) != 0) {
                pt_event event;
                status = ipt->pt_blk_event(decoder_, &event, sizeof event);
                if (status >= 0 && !see(event)) return -pte_eos;
                continue;
            }
            // A jump to itself needs no packets, so a trace that does not fit its code could go on for ever.
            if (--blocks_left_ == 0) return -pte_bad_query;
            pt_block block;
            block.ninsn = 0;
            block.ip = 0;
            status = ipt->pt_blk_next(decoder_, &block, sizeof block);
            if (block.ninsn != 0 && !see(block)) return -pte_bad_insn;
            if (status == -pte_nomap) note_missing_code(block.ninsn == 0 ? block.ip : shape_->end);
        }
        return status;
    }

    /// Asking for a name makes the notice tell what to supply.
    void note_missing_code(std::uint64_t address) {
        arrive_at(address);
        const perf::Mapping* mapping = moment.space == nullptr ? nullptr : moment.space->find(address);
        if (mapping != nullptr) std::ignore = mapping->file->symbol(mapping->offset_of(address));
    }

    bool see(const pt_block& block) {
        arrive_at(block.ip);
        shape_ = images_.shape_of(block);
        if (shape_ == nullptr) return false;
        last_ip_ = block.end_ip;
        if (trace->itrace.instructions) {
            add(Step::Kind::Block, block.ip);
            steps->back().offsets = shape_->offsets.data();
            steps->back().count = block.ninsn;
        }
        std::uint64_t ticks = 0;
        ipt->pt_blk_time(decoder_, &ticks, nullptr, nullptr);
        set_time(ticks);
        return true;
    }

    void add_branch(std::uint64_t from, std::uint64_t to) const {
        if (trace->itrace.branches) add(Step::Kind::Branch, from, to);
    }

    /// Where the last block led shows only now.
    void arrive_at(std::uint64_t ip) {
        const CodeImages::Shape* shape = std::exchange(shape_, nullptr);
        if (shape == nullptr || shape->last == ptic_other || shape->last == ptic_ptwrite || ip == 0) return;
        if (shape->last != ptic_cond_jump || ip != shape->end) add_branch(last_ip_, ip);
    }

    /// False at the start of the next stretch.
    bool see(const pt_event& event) {
        const auto& of = event.variant;
        const auto unless_suppressed = [&](std::uint64_t ip) { return event.ip_suppressed != 0 ? 0 : ip; };
        if (event.status_update != 0 && (event.type == ptev_exec_mode || event.type == ptev_tsx)) {
            std::uint64_t offset = 0;
            ipt->pt_blk_get_offset(decoder_, &offset);
            if (offset > stretch->size) {
                arrive_at(unless_suppressed(event.type == ptev_tsx ? of.tsx.ip : of.exec_mode.ip));
                return false;
            }
        }
        if (event.type == ptev_async_branch) arrive_at(of.async_branch.from);
        if (event.type == ptev_async_disabled) arrive_at(of.async_disabled.at);
        if (event.has_tsc != 0) set_time(event.tsc);
        switch (event.type) {
            case ptev_enabled:
                if (event.status_update == 0) add_branch(0, of.enabled.ip);
                break;
            case ptev_disabled: add_branch(shape_ == nullptr ? 0 : last_ip_, unless_suppressed(of.disabled.ip)); break;
            case ptev_async_disabled: add_branch(of.async_disabled.at, unless_suppressed(of.async_disabled.ip)); break;
            case ptev_async_branch: add_branch(of.async_branch.from, unless_suppressed(of.async_branch.to)); break;
            case ptev_overflow: add(Step::Kind::Loss); break;
            default: return true;
        }
        shape_ = nullptr;
        return true;
    }

    CodeImages images_;
    pt_block_decoder* decoder_ = nullptr;
    std::size_t blocks_left_ = 0;
    /// Of the last block, until it is known where that led.
    const CodeImages::Shape* shape_ = nullptr;
    std::uint64_t last_ip_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> make_decoder(const HardwareTrace& trace) {
    if (trace.itrace.is_quick) return std::make_unique<AddressDecoder>(trace);
    return std::make_unique<FlowDecoder>(trace);
}

std::vector<SyncPoint> sync_points_in(std::string_view packets) {
    std::vector<SyncPoint> points;
    if (packets.empty()) return points;
    const Libipt& ipt = libipt();
    const pt_config config = config_for(packets);
    const auto decoder = owned(ipt.pt_pkt_alloc_decoder(&config), ipt.pt_pkt_free_decoder);
    while (ipt.pt_pkt_sync_forward(decoder.get()) >= 0) {
        SyncPoint point{};
        ipt.pt_pkt_get_sync_offset(decoder.get(), &point.offset);
        if (!points.empty() && point.offset <= points.back().offset) break;
        pt_packet packet;
        while (ipt.pt_pkt_next(decoder.get(), &packet, sizeof packet) >= 0 && packet.type != ppt_psbend &&
               !point.ticks) {
            if (packet.type == ppt_tsc) point.ticks = packet.payload.tsc.tsc;
        }
        points.push_back(point);
    }
    return points;
}

}  // namespace traceevt::pt

#else

namespace traceevt::pt {

std::unique_ptr<Decoder> make_decoder(const HardwareTrace& /*trace*/) {
    throw Error("--itrace needs libipt, and this build has none");
}

std::vector<SyncPoint> sync_points_in(std::string_view /*packets*/) {
    throw Error("--itrace needs libipt, and this build has none");
}

}  // namespace traceevt::pt

#endif
