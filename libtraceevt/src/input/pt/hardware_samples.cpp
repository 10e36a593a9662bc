#include "input/pt/hardware_samples.hpp"

#include "base/threads.hpp"

namespace traceevt::pt {

HardwareSamples::HardwareSamples(const HardwareTrace& trace, unsigned threads)
    : trace_(&trace),
      most_ahead_(threads > 1 ? at_most(2 * std::size_t{threads},
                                        affordable_threads() - std::min<std::uint64_t>(threads, affordable_threads()))
                              : 0),
      period_(trace.itrace.unit == Itrace::Unit::Ticks
                  ? std::max<std::uint64_t>(trace.clock.duration(trace.itrace.period), 1)
                  : trace.itrace.period) {
    for (const Queue& queue : trace.queues) {
        if (queue.stretches.empty()) continue;
        order_.emplace(trace.stretches[queue.stretches[0]].time, cursors_.size());
        cursors_.push_back({.queue = &queue, .sample = {.cpu = queue.cpu}});
    }
}

std::vector<Step> HardwareSamples::decode(std::size_t stretch) {
    std::unique_ptr<Decoder> decoder;
    std::vector<Step> steps;
    const auto reuse = [&](auto& spares, auto& own) {
        const std::scoped_lock lock{mutex_};
        if (spares.empty()) return;
        own = std::move(spares.back());
        spares.pop_back();
    };
    reuse(idle_, decoder);
    reuse(spare_steps_, steps);
    if (!decoder) decoder = make_decoder(*trace_);
    steps.clear();
    decoder->decode(trace_->stretches[stretch], steps);
    const std::scoped_lock lock{mutex_};
    idle_.push_back(std::move(decoder));
    return steps;
}

void HardwareSamples::load(Cursor& cursor) {
    const std::size_t stretch = cursor.queue->stretches[cursor.next_stretch++];
    auto started = ahead_.extract(stretch);
    next_to_start_ = std::max(next_to_start_, stretch + 1);
    for (; ahead_.size() < most_ahead_ && next_to_start_ < trace_->stretches.size(); ++next_to_start_) {
        // If no thread can be started, the stretch is decoded when it is needed.
        ahead_[next_to_start_] =
            std::async(std::launch::async | std::launch::deferred, &HardwareSamples::decode, this, next_to_start_);
    }
    cursor.steps = started ? started.mapped().get() : decode(stretch);
    cursor.step = 0;
    cursor.sample.offset = trace_->stretches[stretch].pieces[0].offset;
}

/// False if the rest of the block has no sample.
bool HardwareSamples::sample_block(Cursor& cursor, const Step& step) const {
    const std::uint64_t left = step.count - cursor.counted;
    std::uint64_t needed = period_ - cursor.instructions;
    if (trace_->itrace.unit != Itrace::Unit::Instructions) {
        // All of a block has one time, so its last instruction stands for it.
        needed = step.time >= cursor.next_sample_time && left != 0 ? left : UINT64_MAX;
        if (needed == left) cursor.next_sample_time = step.time - step.time % period_ + period_;
    }
    if (needed > left) {
        cursor.instructions += left;
        cursor.counted = 0;
        return false;
    }
    cursor.counted = static_cast<std::uint16_t>(cursor.counted + needed);
    cursor.sample.ip = step.ip + step.offsets[cursor.counted - 1];
    cursor.sample.period = std::exchange(cursor.instructions, 0) + needed;
    return true;
}

/// False if the stretch has no more.
bool HardwareSamples::find_sample(Cursor& cursor) const {
    Sample& sample = cursor.sample;
    for (; cursor.step < cursor.steps.size(); ++cursor.step) {
        const Step& step = cursor.steps[cursor.step];
        const bool is_loss = step.kind == Step::Kind::Loss;
        if (std::exchange(cursor.is_after_loss, is_loss) && is_loss) continue;
        if (step.kind == Step::Kind::Block) {
            if (!sample_block(cursor, step)) continue;
        } else {
            sample.ip = step.ip;
            sample.period = 1;
            ++cursor.step;
        }
        sample.event = is_loss ? nullptr : step.kind == Step::Kind::Branch ? &trace_->branches : &trace_->instructions;
        sample.to = step.kind == Step::Kind::Branch ? step.to : 0;
        sample.time = std::max(sample.time, step.time);
        sample.task = step.task;
        return true;
    }
    return false;
}

void HardwareSamples::advance() {
    Cursor& cursor = cursors_[order_.begin()->second];
    cursor.has_sample = find_sample(cursor);
    if (cursor.has_sample && cursor.sample.time == order_.begin()->first) return;
    auto entry = order_.extract(order_.begin());
    entry.value().first = cursor.sample.time;
    if (!cursor.has_sample) {
        const std::scoped_lock lock{mutex_};
        spare_steps_.push_back(std::exchange(cursor.steps, {}));
        if (cursor.next_stretch == cursor.queue->stretches.size()) return;
        entry.value().first = trace_->stretches[cursor.queue->stretches[cursor.next_stretch]].time;
    }
    order_.insert(std::move(entry));
}

const Sample* HardwareSamples::peek() {
    while (!order_.empty()) {
        Cursor& cursor = cursors_[order_.begin()->second];
        if (cursor.has_sample) return &cursor.sample;
        load(cursor);
        advance();
    }
    return nullptr;
}

Sample HardwareSamples::take() {
    const Sample sample = *peek();
    advance();
    return sample;
}

}  // namespace traceevt::pt
