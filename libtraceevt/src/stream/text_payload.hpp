#pragma once

#include "base/limits.hpp"
#include "input/text/flags.hpp"
#include "input/text/text_file.hpp"
#include "stream/sample.hpp"

namespace traceevt {

/// Lays out one event of a text trace: its call chain, its SamplePart and its payload.
class TextPayloadWriter {
public:
    TextPayloadWriter(const text::TextFile& file, std::string& bytes) : file_(&file), bytes_(&bytes) {}

    /// Gives the payload's offset and size. `function` is that of a call.
    std::pair<std::size_t, std::size_t> write(const text::Item& item, const text::TypeLayout& type,
                                              std::uint64_t function, std::uint64_t file_offset) {
        const text::Body& body = item.body;
        const std::string_view blank = type.blank_payload();
        std::size_t most =
            sizeof(SamplePart) + blank.size() + 2 * body.text.size() + 24 * body.values.size() + 2 * kCopyStep;
        for (const std::string_view line : body.lines) most += line.size() + 1;
        most += 16 * body.frames.size();
        if (bytes_->size() < used_ + most) bytes_->resize(used_ + most + 32 * limits::kKiB);
        at_ = &(*bytes_)[used_];
        const text::CommonFlags flags = text::read_flags(item.line.flags, file_->is_from_trace_cmd);
        write_sample_part(item, flags, file_offset);

        payload_ = at_;
        at_ = text::copy_run(at_, blank);
        put(2, flags.flags);
        put(3, flags.preempt_count);
        put(4, item.line.pid);
        put(text::kLazyCountOffset, flags.lazy_count);
        const bool is_stack = !body.values.empty() && body.values.back().shape == text::Shape::Stack;
        if (is_stack) {
            for (const std::string_view frame : body.frames) append(file_->address_of(text::function_in(frame)));
            append(0);
        }
        // Backwards, so that of a key which stands twice the first value stays.
        for (std::size_t i = body.values.size(); i-- > 0;) {
            if (const text::FieldFacts* field = type.find(body.values[i].key, i))
                write_value(*field, body.values[i], body, function);
        }
        write_body(body);
        const auto start = static_cast<std::size_t>(payload_ - bytes_->data());
        const auto size = static_cast<std::size_t>(at_ - payload_);
        used_ = static_cast<std::size_t>(round_up(start + size, alignof(SamplePart)));
        return {start, size};
    }

private:
    template <class Integer>
    void put(std::uint32_t offset, Integer value) {
        store(reinterpret_cast<std::byte*>(payload_ + offset), value, text::kPayloadOrder);
    }
    void append(std::uint64_t value) {
        store(reinterpret_cast<std::byte*>(at_), value, text::kPayloadOrder);
        at_ += sizeof value;
    }
    /// A `__data_loc` has 16 bits for a place, so one that lies beyond those stays marked as not there.
    void put_string(std::uint32_t offset, std::string_view value, bool has_spare_bytes = true) {
        const auto place = static_cast<std::size_t>(at_ - payload_);
        if (place + value.size() + 1 > UINT16_MAX) return;
        at_ = has_spare_bytes ? text::copy_run(at_, value) : write_text(at_, value);
        *at_++ = '\0';
        put(offset, static_cast<std::uint32_t>((value.size() + 1) << 16 | place));
    }

    void write_sample_part(const text::Item& item, text::CommonFlags flags, std::uint64_t file_offset) {
        const text::Body& body = item.body;
        const text::Line& line = item.line;
        for (std::size_t i = 0; i < body.addresses.size(); ++i) {
            const std::uint64_t key = body.frames[i].empty() ? body.addresses[i] : file_->address_of(body.frames[i]);
            at_ = write_text(at_, as_text(std::as_bytes(std::span{&key, 1})));
        }
        if (!body.addresses.empty()) at_ = write_text(at_, as_text(std::as_bytes(std::span{body.addresses})));
        auto* part = new (at_) SamplePart{.period = item.period.value_or(1),
                                          .offset = file_offset,
                                          .time = line.time,
                                          .pid = line.pid,
                                          .chain_size = static_cast<std::uint16_t>(body.addresses.size()),
                                          .known_flags = flags.known,
                                          .has_derived_time = item.is_leaf_exit()};
        std::string_view name = line.task;
        if (name.size() == text::name_room(line.layout) && !file_->full_names.empty()) {
            const auto full = file_->full_names.find(line.pid);
            if (full != file_->full_names.end() && full->second.starts_with(name)) name = full->second;
        }
        name.copy(part->task.data(), part->task.size());
        at_ += sizeof *part;
    }

    void write_value(const text::FieldFacts& field, const text::Value& value, const text::Body& body,
                     std::uint64_t function) {
        using text::Shape;
        std::uint64_t number = value.number;
        switch (field.shape) {
            case Shape::Text:
                if (value.shape == Shape::Unknown) return;
                if (value.text.empty() && value.shape != Shape::Text && value.shape != Shape::Guessed)
                    return put_string(field.offset, std::to_string(number), false);
                return put_string(field.offset, value.text);
            case Shape::Int:
            case Shape::Device:
            case Shape::SoftIrq:
            case Shape::TimerContext: return put(field.offset, static_cast<std::uint32_t>(number));
            case Shape::Registers:
                for (std::uint32_t i = 0; i < body.registers.size(); ++i) put(field.offset + 8 * i, body.registers[i]);
                return;
            case Shape::Function: return put(field.offset, function);
            case Shape::Stack: return;
            case Shape::Guessed:
                if ((field.readings & (text::kAsSigned | text::kAsUnsigned)) == 0) {
                    text::Scanner{value.text}.hex(number);
                } else {
                    text::Scanner in{value.text};
                    text::take_number(in, number);
                }
                return put(field.offset, number);
            default: return put(field.offset, number);
        }
    }

    void write_body(const text::Body& body) {
        const char* start = at_;
        at_ = text::copy_run(at_, body.text);
        for (const std::string_view line : body.lines) {
            if (static_cast<std::size_t>(at_ - start) <= limits::kTextLineSize)
                at_ = text::copy_run(write_text(at_, "\n"), line);
        }
        *at_++ = '\0';
        put(text::kBodyOffset, static_cast<std::uint16_t>(start - payload_));
    }

    const text::TextFile* file_;
    std::string* bytes_;
    std::size_t used_ = 0;
    char* payload_ = nullptr;
    char* at_ = nullptr;
};

}  // namespace traceevt
