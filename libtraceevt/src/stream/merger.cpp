#include "stream/merger.hpp"

namespace traceevt {
namespace {

/// Which run is next cannot be foreseen, so this must not branch.
template <class Key>
[[gnu::always_inline]] inline Key replay(Key* tree, std::size_t leaf, Key key) {
    for (std::size_t node = leaf / 2; node != 0; node /= 2) {
        const Key other = tree[node];
        const Key winner = other < key ? other : key;
        tree[node] = other ^ key ^ winner;
        key = winner;
    }
    return key;
}

template <class Key>
Key key_for(std::uint64_t since_base, std::size_t run) {
    return Key{since_base} << 16 | run;
}

/// Whether a time is near enough to the base for a narrow key: within 78 hours of nanoseconds.
bool is_near(std::uint64_t since_base) {
    return since_base >> 48 == 0;
}

template <class Key>
Key best_loser(const Key* tree, std::size_t leaf) {
    Key best = ~Key{0};
    for (std::size_t node = leaf / 2; node != 0; node /= 2) best = std::min(best, tree[node]);
    return best;
}

constexpr std::size_t kLongStreak = 8;

}  // namespace

Merger::Merger(std::size_t runs) : runs_(runs) {
    if (runs != 0) waiting_ = 0;
}

template <class Key>
Key Merger::key_of(std::size_t run) const {
    return head(run) == nullptr ? ~Key{0} : key_for<Key>(head(run)->time - base_, run);
}

template <class Key>
Key Merger::build(Tree<Key>& tree, std::size_t node) {
    if (node >= size()) return key_of<Key>(node - size());
    const Key left = build(tree, 2 * node);
    const Key right = build(tree, 2 * node + 1);
    tree[node] = std::max(left, right);
    return std::min(left, right);
}

void Merger::rebuild() {
    const auto first = std::ranges::find_if(runs_, [](const Run& run) { return run.next != run.end; });
    // The narrow range must not wrap around, so that a time before it is as far as one after it.
    constexpr std::uint64_t kHalfRange = 1ULL << 47;
    if (first != runs_.end()) base_ = std::clamp(first->next->time, kHalfRange, 0 - kHalfRange) - kHalfRange;
    // Once is enough: a trace that has left the narrow range may do so with every record.
    if (narrow_.empty() && std::ranges::all_of(runs_, [&](const Run& run) {
            return run.next == run.end || is_near(run.next->time - base_);
        })) {
        narrow_.resize(size());
        narrow_[0] = build(narrow_, 1);
        return;
    }
    base_ = 0;
    wide_.resize(size());
    wide_[0] = build(wide_, 1);
}

void Merger::supply(std::span<const Record> records) {
    const std::size_t run = waiting_.value_or(0);
    runs_[run] = {records.data(), records.data() + records.size()};
    ended_ += records.empty() ? 1U : 0U;
    waiting_.reset();
    if (!wide_.empty()) {
        wide_[0] = replay(wide_.data(), size() + run, key_of<UInt128>(run));
    } else if (!narrow_.empty() && (records.empty() || is_near(records[0].time - base_))) {
        narrow_[0] = replay(narrow_.data(), size() + run, key_of<std::uint64_t>(run));
    } else if (narrow_.empty() && run + 1 < size()) {
        waiting_ = run + 1;
    } else {
        rebuild();
    }
}

void Merger::prefetch(std::size_t count) const {
    // With few runs, the merge's own look-ahead is enough. With very many, most give nothing.
    constexpr std::size_t kFewRuns = 16;
    if (size() <= kFewRuns || size() > 2 * count) return;
    const auto fetch = [](Bytes bytes) {
        for (std::size_t at = 0; at < bytes.size(); at += kCacheLine) __builtin_prefetch(&bytes[at]);
    };
    fetch(std::as_bytes(std::span{runs_}));
    fetch(std::as_bytes(std::span{narrow_}));
    const std::size_t each = std::min<std::size_t>(count / size() + 3, 6);
    for (std::size_t run = 0; run < size(); ++run)
        fetch(std::as_bytes(rest(run).first(std::min(each, rest(run).size()))));
}

template <class Key>
std::size_t Merger::take(Tree<Key>& tree, std::span<Record> out, std::uint16_t* runs) {
    Key* const nodes = tree.data();
    Run* const all = runs_.data();
    const std::size_t leaves = size();
    const std::uint64_t base = base_;
    Key winner = nodes[0];
    const auto fits = [base](const Record* record) { return sizeof(Key) != 8 || is_near(record->time - base); };
    std::size_t wins = 0;
    for (std::size_t count = 0; count < out.size();) {
        const auto index = static_cast<std::uint16_t>(winner);
        const Record* next = all[index].next;
        if (wins == kLongStreak) [[unlikely]] {
            // A CPU that is busy alone goes on winning, until it meets the best of the others.
            wins = 0;
            const Key rival = best_loser(nodes, leaves + index);
            const Record* last =
                next + std::min(all[index].end - next, std::ssize(out) - static_cast<std::ptrdiff_t>(count)) - 1;
            const std::size_t before = count;
            while (next != last && fits(next + 1) && key_for<Key>(next[1].time - base, index) < rival)
                out[count++] = *next++;
            if (runs != nullptr) std::fill(runs + before, runs + count, index);
        }
        if (runs != nullptr) runs[count] = index;
        out[count++] = *next++;
        all[index].next = next;
        if (next == all[index].end) [[unlikely]] {
            waiting_ = index;
            return count;
        }
        if (!fits(next)) [[unlikely]] {
            rebuild();
            return count;
        }
        __builtin_prefetch(reinterpret_cast<const char*>(next) + 4 * sizeof(Record));
        winner = replay(nodes, leaves + index, key_for<Key>(next->time - base, index));
        wins = (wins + 1) * static_cast<std::size_t>(static_cast<std::uint16_t>(winner) == index);
    }
    nodes[0] = winner;
    return out.size();
}

std::size_t Merger::take(std::span<Record> out, std::uint16_t* runs) {
    std::size_t count = 0;
    while (count < out.size() && !waiting_ && !is_done()) {
        std::uint16_t* rest = runs == nullptr ? nullptr : runs + count;
        count += wide_.empty() ? take(narrow_, out.subspan(count), rest) : take(wide_, out.subspan(count), rest);
    }
    return count;
}

}  // namespace traceevt
