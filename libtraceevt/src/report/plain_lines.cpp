// The LineWriter's short way, for lines that have the usual columns, a task that it has seen and the same second as
// the line before. With no call in its loops, all that they need stays in registers.
#include "report/line_writer.hpp"

namespace traceevt {

std::size_t LineWriter::write_plain_lines(TextBuffer& out, std::span<const BodyTexts::Body> bodies) {
    constexpr unsigned kUnusual = Record::Loss | Record::AfterLoss | Record::FirstOfCpu;
    constexpr std::size_t kAtOnce = 64;
    struct Head {
        const PaddedText* task;
        const LaneText* text;
        std::uint64_t flags;
        std::uint64_t last_digits;
    };
    // All plain lanes are of one file, and so have these in common.
    const LaneText* lanes = lanes_.data();
    const LaneText& first = lanes[bodies[0].record->lane];
    const ByteOrder order = first.order;
    TaskTexts& tasks = *first.tasks;
    const FlagColumns& flags = first.file->flags;
    const TimeColumn times = times_;

    // Each look-up is a long chain of loads. In a loop of their own many overlap, and among the stores few would.
    std::array<Head, kAtOnce> heads;  // NOLINT(*-member-init): filled before it is read.
    Head* end = heads.data();
    for (const BodyTexts::Body& body : bodies.first(std::min(kAtOnce, bodies.size()))) {
        const LaneText& text = lanes[body.record->lane];
        if (body.record->has(kUnusual) || body.is_cut || !text.is_plain || !times.is_in_same_second(body.time)) break;
        const PaddedText* task = tasks.settled(common::pid(body.payload.data(), order));
        if (task == nullptr) break;
        end->task = task;
        end->text = &text;
        end->flags = flags.characters(body.payload.data());
        end->last_digits = times.last_digits(body.time);
        ++end;
    }

    const auto count = static_cast<std::size_t>(end - heads.data());
    const std::size_t colon_size = options_->kernel_layout ? 2 : 1;
    const bool has_prefix = longest_prefix_ != 0;
    char* at = out.room(count * (longest_prefix_ + kHeadRoom) + bodies_.room_for(count));
    const BodyTexts::Body* body = bodies.data();
    for (const Head* head = heads.data(); head != end; ++head, ++body) {
        if (has_prefix) at = head->text->prefix.write(at);
        at = head->text->cpu.write<8>(head->task->write(at));
        at = times.write(FlagColumns::write(at, head->flags) + 1, body->time, head->last_digits);
        write_text(at, ": ");
        at = write_text(body->write(at + colon_size), "\n");
    }
    out.commit(at);
    return count;
}

}  // namespace traceevt
