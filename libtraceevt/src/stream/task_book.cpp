#include "stream/task_book.hpp"

#include "base/limits.hpp"
#include "catalog/parts.hpp"

namespace traceevt {
namespace {

bool is_pid(std::int64_t number) {
    return number >= 0 && number < limits::kPids;
}

std::uint64_t bit_of(std::int32_t pid) {
    return 1ULL << pid % 64;
}

}  // namespace

TaskBook::TaskBook(const Catalog& catalog) : catalog_(&catalog) {
    for (const std::int32_t pid : catalog.parts().tasks->pids()) {
        if (is_pid(pid)) page_for(pid).known |= bit_of(pid);
    }
    constexpr std::array<std::string_view, 3> kNames{"sched_switch", "sched_wakeup", "sched_wakeup_new"};
    for (std::size_t i = 0; i < kNames.size(); ++i) {
        const EventType* type = catalog.find("sched", kNames[i]);
        if (type == nullptr) continue;
        teachers_[i].type = type->id();
        for (const std::string prefix : {"", "prev_", "next_"}) {
            const Lesson lesson{type->find_field(prefix + "pid"), type->find_field(prefix + "comm")};
            if (lesson.pid != nullptr && lesson.name != nullptr) teachers_[i].lessons.push_back(lesson);
        }
    }
}

const TaskBook::Page* TaskBook::page_of(std::int32_t pid) const {
    const auto index = static_cast<std::size_t>(pid) / 64;
    const Shelf* shelf = is_pid(pid) ? shelves_[index / 256].load(std::memory_order_acquire) : nullptr;
    return shelf == nullptr ? nullptr : &(*shelf)[index % 256];
}

TaskBook::Page& TaskBook::page_for(std::int32_t pid) {
    const auto index = static_cast<std::size_t>(pid) / 64;
    if (shelves_[index / 256] == nullptr) shelves_[index / 256] = owned_.emplace_back(std::make_unique<Shelf>()).get();
    return (*shelves_[index / 256].load())[index % 256];
}

bool TaskBook::knows(std::int32_t pid) const {
    const Page* page = page_of(pid);
    return page != nullptr && (page->known.load(std::memory_order_acquire) & bit_of(pid)) != 0;
}

const std::vector<TaskBook::Lesson>& TaskBook::lessons_of(const Record& record) const {
    return teachers_[record.type == teachers_[0].type ? 0 : record.type == teachers_[1].type ? 1 : 2].lessons;
}

bool TaskBook::has_news(const Record& record) const {
    for (const Lesson& lesson : lessons_of(record)) {
        if (!knows(static_cast<std::int32_t>(lesson.pid->number(record.payload()).value_or(0)))) return true;
    }
    return false;
}

void TaskBook::learn(const Record& record, std::uint64_t number) {
    for (const Lesson& lesson : lessons_of(record)) {
        const auto pid = static_cast<std::int32_t>(lesson.pid->number(record.payload()).value_or(0));
        const std::optional<std::string_view> text = lesson.name->text(record.payload());
        if (!text || !is_pid(pid) || knows(pid)) continue;
        Page& page = page_for(pid);
        if (!page.learnt) page.learnt = std::make_unique<std::array<Entry, 64>>();
        Entry& entry = (*page.learnt)[static_cast<std::size_t>(pid) % 64];
        entry.since = number + 1;
        text->copy(entry.text.data(), entry.text.size());
        page.known.fetch_or(bit_of(pid), std::memory_order_release);
    }
}

std::optional<std::string_view> TaskBook::name(std::int32_t pid, std::uint64_t number) const {
    if (is_pid(pid) && !knows(pid)) return std::nullopt;
    if (const auto saved = catalog_->task_name(pid); saved || !is_pid(pid)) return saved;
    const Entry& entry = (*page_of(pid)->learnt)[static_cast<std::size_t>(pid) % 64];
    if (entry.since > number) return std::nullopt;
    return until_nul({entry.text.data(), entry.text.size()});
}

std::optional<std::string_view> TaskBook::name(const Record& record, const Lane& lane, std::uint64_t number) const {
    const std::string_view own = lane.has_samples() ? SampleHeader::of(record).task_name() : "";
    return own.empty() ? name(pid_of(record, lane), number) : own;
}

}  // namespace traceevt
