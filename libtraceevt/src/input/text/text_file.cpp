#include "input/text/text_file.hpp"

#include <fmt/format.h>

#include <atomic>

#include "base/limits.hpp"
#include "base/threads.hpp"
#include "catalog/parts.hpp"
#include "input/text/pieces.hpp"
#include "input/text/surveyor.hpp"

namespace traceevt::text {
namespace {

class TextSurvey {
public:
    TextSurvey(Capture& capture, const SourcePointer& source) : capture_(&capture) { file_->source = source; }

    bool run(unsigned threads) {
        const Source& source = *file_->source;
        std::string buffer;
        const std::string_view last_line = unended_last_line(buffer);
        const std::uint64_t end = source.size() - last_line.size();
        survey_pieces(std::min<std::uint64_t>(end, source.read(0, 3) == "\xef\xbb\xbf" ? 3 : 0), end, threads);
        if (!last_line.empty()) survey_last_line(last_line, end);
        if (findings_.types.empty()) return false;
        name_functions();
        link_pieces();
        add_types();
        add_instances();
        name_tasks();
        describe();
        capture_->kind = Capture::Kind::Text;
        capture_->text = std::move(file_);
        return true;
    }

private:
    template <class Enum>
    static bool has(unsigned bits, Enum value) {
        return (bits >> static_cast<unsigned>(value) & 1U) != 0;
    }

    [[nodiscard]] std::string_view unended_last_line(std::string& buffer) const {
        const Source& source = *file_->source;
        if (source.read(source.size() - 1, 1) == "\n") return {};
        const std::size_t size = at_most(limits::kTextLineSize, source.size());
        const std::string_view tail = read_run(source, source.size() - size, size, buffer);
        const std::size_t newline = tail.rfind('\n');
        if (newline == std::string_view::npos) return {};
        // A frame must stay with its stack.
        Line line;
        read_line(tail.substr(newline + 1), line);
        return line.kind == Line::Kind::Frame || line.rest.starts_with('\t') ? std::string_view{}
                                                                             : tail.substr(newline + 1);
    }

    void survey_pieces(std::uint64_t start, std::uint64_t end, unsigned threads) {
        found_.resize(PieceCutter{*file_->source, start, end}.count());
        std::atomic<std::size_t> next = 0;
        std::mutex mutex;
        const auto work = [&] {
            std::unique_lock lock{mutex};
            Surveyor& surveyor = surveyors_.emplace_back();
            lock.unlock();
            PieceCutter cutter{*file_->source, start, end};
            for (std::size_t index = next++; index < found_.size(); index = next++) {
                const auto [offset, text] = cutter.read(index);
                found_[index] = surveyor.survey(text, offset);
            }
        };
        run_on_threads(static_cast<unsigned>(std::min<std::size_t>(threads, found_.size() / 4 + 1)), work,
                       [&] { next = found_.size(); });
        for (Surveyor& surveyor : surveyors_) findings_.join(surveyor.findings());
    }

    /// Text that is pasted often lacks only its last newline. So such a line counts, unless it lacks what others have.
    void survey_last_line(std::string_view text, std::uint64_t offset) {
        EventReader reader;
        reader.start(text);
        const Item* item = reader.next();
        if (item == nullptr) return;
        bool is_cut = item->line.kind == Line::Kind::Other;
        if (item->line.kind == Line::Kind::Event) {
            const auto type = findings_.types.find(item->event->name);
            // A name that is cut short has no colon, and looks like a function's.
            is_cut = type != findings_.types.end()
                         ? !type->second.is_like_the_others(*item)
                         : item->is_unnamed && !item->body.text.contains(' ') && !findings_.types.empty();
        }
        if (!is_cut) {
            found_.push_back(surveyors_.emplace_back().survey(text, offset));
            findings_.join(surveyors_.back().findings());
            return;
        }
        std::uint64_t lines = 1;
        bool follows_trace = false;
        for (const PieceFindings& found : found_) {
            lines += found.lines;
            if (found.piece.size != 0) follows_trace = found.trace && found.trace->second == offset;
        }
        const bool looks_like_event =
            is_space(item->line.rest.empty() ? ' ' : item->line.rest[0]) || text.contains('-');
        if (item->has_head || (follows_trace && looks_like_event)) {
            ++facts_.unread_lines;
            capture_->damage->add({Damage::Kind::Truncated, capture_->name, offset, std::nullopt,
                                   fmt::format("line {} is cut short", lines)});
        }
    }

    /// They are far enough apart for each to be a symbol of its own, and no kernel or program has them.
    void name_functions() {
        constexpr std::uint64_t kFirstAddress = 1ULL << 62;
        findings_.functions.emplace("?");
        std::vector<std::string_view> names{findings_.functions.begin(), findings_.functions.end()};
        std::ranges::sort(names);
        std::string kallsyms;
        std::uint64_t address = kFirstAddress;
        for (const std::string_view name : names) {
            file_->functions.emplace(name, address += 16);
            // kallsyms takes a name that ends in brackets for a module's.
            kallsyms += fmt::format("{:016x} t {}{}\n", address, name, name.ends_with(']') ? " " : "");
        }
        capture_->catalog = Catalog{{kPayloadOrder, 8}};
        capture_->catalog.set_symbols(std::move(kallsyms));
    }

    void note_out_of_order(std::uint64_t offset, std::uint64_t line_before) {
        if (std::exchange(is_out_of_order_, true) || findings_.instances.size() > 1) return;
        capture_->damage->add({Damage::Kind::Line, capture_->name, offset, std::nullopt,
                               fmt::format("after line {} the times go far back, as where one trace follows another; "
                                           "split the text there",
                                           line_before)});
    }

    void link_graph(PieceFindings& found) {
        for (const CallSlot slot : found.ends_of_earlier_calls) {
            if (const FunctionName name = calls_.leave(slot))
                found.piece.open_calls.emplace_back(slot, file_->address_of(*name));
        }
        if (found.has_loss) calls_.clear();
        for (const auto& [slot, name] : found.calls_left_open) calls_.enter(slot, name);
        for (const auto& [cpu, tasks] : found.switches) {
            if (const auto known = running_.find(cpu); known != running_.end()) found.piece.running.insert(*known);
            if (tasks.second != Line::kNoPid) running_[cpu] = tasks.second;
        }
    }

    void link_pieces() {
        // A CPU's first switch tells what ran before it.
        for (const PieceFindings& found : found_) {
            for (const auto& [cpu, tasks] : found.switches) {
                if (tasks.first != Line::kNoPid) running_.try_emplace(cpu, tasks.first);
            }
        }
        std::uint64_t line = 1;
        std::uint64_t unread_since_trace = 0;
        std::optional<std::pair<std::uint64_t, std::uint32_t>> last_event;
        for (PieceFindings& found : found_) {
            found.piece.first_line = std::exchange(line, line + found.lines);
            link_graph(found);
            unread_since_trace += found.unread[0];
            if (found.trace) {
                if (file_->end == 0) file_->start = found.trace->first;
                facts_.unread_lines += (file_->end == 0 ? 0 : unread_since_trace) + found.unread[1];
                unread_since_trace = found.unread[2];
                file_->end = found.trace->second;
            }
            if (!found.first_event) continue;
            if (const auto& jump = found.far_back)
                note_out_of_order(jump->first, found.piece.first_line + jump->second - 1);
            const bool changes_cpu =
                found.piece.is_out_of_order || (last_event && found.first_event->second != last_event->second);
            if (last_event && changes_cpu && found.piece.times->first < last_event->first)
                note_out_of_order(found.piece.offset, found.piece.first_line);
            last_event = found.last_event;
        }
        std::uint64_t next_time = last_event ? last_event->first : 0;
        for (auto found = found_.rbegin(); found != found_.rend(); ++found) {
            found->piece.next_time = next_time;
            if (found->first_event) next_time = found->first_event->first;
        }
        for (PieceFindings& found : found_) {
            const Piece& piece = found.piece;
            if (piece.size != 0 && piece.offset + piece.size > file_->start && piece.offset < file_->end)
                file_->pieces.push_back(std::move(found.piece));
        }
    }

    void add_types() {
        file_->is_from_trace_cmd = findings_.has_padded_names;
        file_->has_real_time_flags = findings_.has_real_time_flags && !file_->is_from_trace_cmd;
        // trace-cmd got its flags column at about the time when the plugin got the kernel's letters.
        file_->has_old_plugin = findings_.has_old_state || (file_->is_from_trace_cmd && findings_.most_flags == 0);
        file_->lacks_names = findings_.lacks_names;
        file_->types = std::move(findings_.types);
        std::vector<TypeLayout*> types;
        for (auto& [name, type] : file_->types) types.push_back(&type);
        std::ranges::sort(types, {},
                          [](const TypeLayout* type) { return std::pair{type->first_offset(), type->name()}; });
        CatalogParts& parts = parts_of(capture_->catalog);
        std::uint16_t id = 0;
        for (TypeLayout* type : types) {
            const EventType& added =
                capture_->catalog.add_format(type->system(), type->settle(++id, file_->has_real_time_flags));
            if (added.name() == "blktrace" && added.find_field("action") != nullptr) parts.blk_type = &added;
        }
        // The flags column got its fifth letter in Linux 5.15.
        parts.hinted_release = findings_.most_flags == 4    ? Release{5, 10}
                               : file_->has_real_time_flags ? Release{6, 1}
                                                            : Release{6, 19};
    }

    void add_instances() {
        std::vector<std::pair<std::uint64_t, std::string_view>> order;
        for (const auto& [name, facts] : findings_.instances) order.emplace_back(facts.first_offset, name);
        std::ranges::sort(order);
        capture_->cpu_count = findings_.cpu_count;
        const auto mark_piece = [&](std::uint64_t offset) {
            const auto piece = std::ranges::lower_bound(file_->pieces, offset, {}, &Piece::offset);
            if (piece != file_->pieces.end()) piece->has_an_end = true;
        };
        for (const auto& [offset, name] : order) {
            const Findings::InstanceFacts& facts = findings_.instances.find(name)->second;
            capture_->instance_named(name).clock = facts.counts_ticks ? "?" : "";
            if (!facts.cpus.empty())
                capture_->cpu_count = std::max(capture_->cpu_count, static_cast<std::uint32_t>(facts.cpus.size() - 1));
            for (const Findings::CpuEnds& ends : facts.cpus) {
                mark_piece(ends.first.second);
                mark_piece(ends.last.second);
            }
        }
    }

    void name_tasks() {
        std::string lines;
        for (const auto& [pid, named] : findings_.task_names) {
            std::string_view name = named.name;
            const auto full = findings_.scheduler_names.find(pid);
            if (name.size() >= name_room(Layout::Graph) && full != findings_.scheduler_names.end() &&
                full->second.name.starts_with(name)) {
                name = file_->full_names[pid] = full->second.name;
            }
            lines += fmt::format("{} {}\n", pid, name);
        }
        capture_->catalog.set_task_names(std::move(lines));
    }

    void describe() {
        const std::array names{file_->is_from_trace_cmd ? "trace-cmd report" : "ftrace",
                               file_->is_from_trace_cmd ? "trace-cmd report -l" : "ftrace's latency layout",
                               "ftrace's function graph", "perf script"};
        for (std::size_t layout = 0; layout < names.size(); ++layout) {
            if (has(findings_.layouts, layout))
                facts_.layout.append(facts_.layout.empty() ? "" : ", ").append(names[layout]);
        }
        facts_.has_times = findings_.clocks != 1U << static_cast<unsigned>(Clock::None);
        facts_.counts_from_start = has(findings_.clocks, Clock::SinceStart);
        if (facts_.has_times) facts_.unread_lines += findings_.untimed_lines;
        if (findings_.least_decimals != UINT8_MAX) facts_.precision = last_digit_of(findings_.least_decimals);
        capture_->text_facts = facts_;
        capture_->has_periods = has(findings_.layouts, Layout::Perf);
        capture_->may_have_gaps = findings_.has_gaps || facts_.unread_lines != 0;
    }

    Capture* capture_;
    std::shared_ptr<TextFile> file_ = std::make_shared<TextFile>();
    std::deque<Surveyor> surveyors_;
    std::vector<PieceFindings> found_;
    Findings findings_;
    TextFacts facts_;
    OpenCalls<FunctionName> calls_;
    std::map<std::uint32_t, std::int32_t> running_;
    bool is_out_of_order_ = false;
};

}  // namespace

bool read_text_trace(Capture& capture, const SourcePointer& source, unsigned threads) {
    try {
        return TextSurvey{capture, source}.run(threads == 0 ? available_cores() : threads);
    } catch (const Error& error) {
        if (!error.file().empty()) throw;
        throw Error(capture.name, std::nullopt, error.cause());
    }
}

}  // namespace traceevt::text
