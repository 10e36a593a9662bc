#include <fmt/core.h>

#include "analysis/findings.hpp"
#include "base/text_table.hpp"
#include "catalog/parts.hpp"
#include "stream/job.hpp"
#include "stream/sample.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

class alignas(64) LaneAudit {
public:
    explicit LaneAudit(const Lane& lane) : lane_(&lane), catalog_(&parts_of(lane.capture->catalog)) {}

    void see_pages(const LoadedBlock& load, const Plan& plan) {
        for_each_page(load, lane_->instance->layout, [&](std::size_t offset, const kbuf::SubBuffer& page) {
            if (page.header_fault() == kbuf::Fault::UsedTooLarge || (page.used() == 0 && !page.lost_events())) return;
            const std::uint64_t time = lane_->capture->corrections.apply(page.base_timestamp(), lane_->cpu);
            const std::uint64_t before = std::exchange(last_base_, time);
            if (time < plan.from || time > plan.to) return;
            if (page.lost_events()) add_loss(page.lost_count(), file_offset(load, offset), time);
            if (before <= time) return;
            findings.add("subbuffer_order", [&] {
                return finding(file_offset(load, offset), time,
                               "this sub-buffer starts " + gap_text(before, time) + " before the one before it");
            });
        });
    }

    void see(const Record& record, const LoadedBlock& load) {
        add_to(totals, record);
        if (record.has(Record::Loss)) {
            if (!lane_->has_subbuffers()) add_loss(record.lost_count(), std::nullopt, record.time);
            return;
        }
        const SamplePart* sample = sample_of(record, *lane_);
        const std::uint64_t before = last_time_;
        if (sample == nullptr || !sample->has_derived_time) last_time_ = record.time;
        if (last_time_ < before) [[unlikely]] {
            findings.add("time_backwards", [&] {
                return finding(offset_of(record, load), record.time,
                               "time runs backwards by " + gap_text(before, record.time));
            });
        }
        if (record.type >= catalog_->by_id.size() || catalog_->by_id[record.type] == nullptr) [[unlikely]] {
            const auto [entry, added] = unknown_ids_.try_emplace(record.type);
            if (added) entry->second = finding(offset_of(record, load), record.time, {});
            entry->second.count = entry->second.count.value_or(0) + 1;
        }
    }

    void finish() {
        for (auto& entry : unknown_ids_) {
            entry.second.message = fmt::format("the id {} has no format; records with it: {}", entry.first,
                                               entry.second.count.value_or(0));
            findings.add("unknown_id", [&] { return entry.second; });
        }
    }

    Findings findings;
    EventCounts totals;

private:
    [[nodiscard]] Finding finding(std::optional<std::uint64_t> offset, std::uint64_t time, std::string message,
                                  std::optional<std::uint64_t> count = std::nullopt) const {
        return {{}, std::move(message), lane_->instance->name, lane_->cpu, offset, time, count, {}, lane_->unit()};
    }

    void add_loss(std::optional<std::uint64_t> count, std::optional<std::uint64_t> offset, std::uint64_t time) {
        findings.add("lost_events", [&] {
            return finding(
                offset, time,
                (count ? std::to_string(*count) : "an unknown number of") + " events were lost before this point",
                count);
        });
    }

    [[nodiscard]] std::string gap_text(std::uint64_t later, std::uint64_t earlier) const {
        return duration_text(static_cast<std::int64_t>(std::min<std::uint64_t>(later - earlier, INT64_MAX)),
                             lane_->unit());
    }
    [[nodiscard]] std::uint64_t file_offset(const LoadedBlock& load, std::size_t offset) const {
        return lane_->data->file_offset(load.address, offset);
    }
    [[nodiscard]] std::uint64_t offset_of(const Record& record, const LoadedBlock& load) const {
        if (const SamplePart* sample = sample_of(record, *lane_)) return sample->offset;
        const kbuf::Layout& layout = lane_->instance->layout;
        return file_offset(load, load.bytes.size() - page_of(load, layout, record).size() +
                                     stored_record(load, layout, record).offset());
    }

    const Lane* lane_;
    const CatalogParts* catalog_;
    std::uint64_t last_time_ = 0;
    std::uint64_t last_base_ = 0;
    std::map<std::uint16_t, Finding> unknown_ids_;
};

/// A full buffer that refuses events leaves no mark in its pages.
void add_saved_losses(const Plan& plan, Findings& findings) {
    const std::array<std::pair<std::string_view, std::string_view>, 3> keys{
        {{"overrun", "overwritten"},
         {"commit overrun", "in nested writes"},
         {"dropped events", "refused by a full buffer"}}};
    for (const Plan::Group& group : plan.groups) {
        for (const auto& entry : group.instance->statistics) {
            for (const auto& key : keys) {
                const std::uint64_t count = group.instance->statistic(entry.first, key.first).value_or(0);
                if (count == 0 || !plan.wants_cpu(entry.first)) continue;
                findings.add("lost_in_statistics", [&] {
                    return Finding{
                        .message = fmt::format("the saved statistics count {} events as lost: {}", count, key.second),
                        .instance = group.instance->name,
                        .cpu = entry.first,
                        .count = count};
                });
            }
        }
    }
}

void read_all_tables(const Capture& capture) {
    const CatalogParts& parts = parts_of(capture.catalog);
    std::ignore = std::tie(*parts.symbols, *parts.strings, *parts.tasks, *parts.btf);
    if (capture.modules) capture.modules();
    for (const EventType* type : capture.catalog.event_types()) capture.check_format(*type);
}

}  // namespace

Audit check(const Trace& trace, const Selection& selection) {
    const Job job{trace, selection};
    const Plan& plan = job.plan();
    Findings findings;
    const Capture& capture = *plan.captures[0];
    Audit result{.unit = plan.unit()};
    std::vector<LaneAudit> lanes{plan.lanes.begin(), plan.lanes.end()};
    RunOptions own = job.run();
    own.on_damage = [&](const Damage& damage) {
        findings.add(name(damage.kind),
                     [&] { return Finding{.message = damage.cause, .cpu = damage.cpu, .offset = damage.offset}; });
    };
    read_all_tables(capture);
    std::ranges::for_each(capture.damage->entries(), own.on_damage);
    for (const Plan::Group& group : plan.groups)
        copy_text(*group.instance, [](std::string_view /*text*/) {}, own.on_damage);
    for_each_block(plan, own, [&](const LoadedBlock& load, std::span<Record> records) {
        if (plan.lanes[load.lane].has_subbuffers()) lanes[load.lane].see_pages(load, plan);
        for (const Record& record : records) lanes[record.lane].see(record, load);
    });
    std::optional<TimeSpan> common;
    for (LaneAudit& lane : lanes) {
        lane.finish();
        findings.take(std::move(lane.findings));
        result.events += lane.totals.events;
        if (const std::optional<TimeSpan>& span = lane.totals.span) {
            common =
                common ? TimeSpan{std::max(common->first, span->first), std::min(common->last, span->last)} : *span;
        }
    }
    if (common && common->first <= common->last) result.common_span = common;
    add_saved_losses(plan, findings);
    find_counter_faults(plan, findings);
    result.findings = std::move(findings.listed);
    result.counts = std::move(findings.counts);
    return result;
}

std::string to_text(const Audit& audit, const Terminal& terminal) {
    std::string text;
    for (const Finding& finding : audit.findings) {
        std::string place;
        const auto add = [&](const std::string& part) {
            place += part.empty() ? "" : (place.empty() ? "" : ", ") + part;
        };
        add(finding.event);
        add(finding.instance);
        add(finding.cpu ? fmt::format("CPU {}", *finding.cpu) : "");
        add(finding.offset ? fmt::format("offset {:#x}", *finding.offset) : "");
        add(finding.time ? "time " + time_text(*finding.time, finding.unit) : "");
        text += red(terminal, std::string{finding.kind}) + ": " +
                printable((place.empty() ? "" : place + ": ") + finding.message) + '\n';
    }
    std::uint64_t total = 0;
    for (const auto& [kind, count] : audit.counts) {
        total += count;
        if (count > Findings::kListedOfEachKind)
            text += fmt::format("{}: and {} more\n", kind, grouped(count - Findings::kListedOfEachKind));
    }
    if (const std::optional<TimeSpan>& span = audit.common_span) {
        text += fmt::format("Every CPU has data from {} to {} ({}).\n", time_text(span->first, audit.unit),
                            time_text(span->last, audit.unit), short_duration(span->last - span->first, audit.unit));
    } else if (audit.events != 0) {
        text += "There is no time at which every CPU has data.\n";
    }
    return text + fmt::format("{} events, {} finding{}.\n", grouped(audit.events), total == 0 ? "no" : grouped(total),
                              total == 1 ? "" : "s");
}

}  // namespace traceevt
