#include "stream/task_texts.hpp"

namespace traceevt {

TaskTexts::Entry& TaskTexts::spell(std::int32_t pid, std::optional<std::string_view> name, std::uint32_t source) {
    scratch_.clear();
    spell_(scratch_, pid, name);
    const auto key = static_cast<std::uint32_t>(pid);
    Entry* found = entries_.find(key, source);
    Entry& entry = found != nullptr ? *found : entries_.add({}, key, source);
    entry = {.is_named = name.has_value(), .text = PaddedText{scratch_.view()}};
    return entry;
}

const PaddedText& TaskTexts::from_book(std::int32_t pid, std::uint64_t number) {
    const std::optional<std::string_view> name = book_->name(pid, number);
    const Entry* unnamed = entries_.find(static_cast<std::uint32_t>(pid), kFromBook);
    return unnamed != nullptr && !name ? unnamed->text : spell(pid, name, kFromBook).text;
}

const PaddedText& TaskTexts::from_sample(const SamplePart& sample) {
    Entry* entry = entries_.find(static_cast<std::uint32_t>(sample.pid), kFromSample);
    if (entry == nullptr || entry->sample_name != sample.task) {
        entry = &spell(sample.pid, sample.task_name(), kFromSample);
        entry->sample_name = sample.task;
    }
    return entry->text;
}

}  // namespace traceevt
