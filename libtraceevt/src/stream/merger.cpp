#include "stream/merger.hpp"

namespace traceevt {

Merger::Merger(std::size_t runs) : runs_(runs), tree_(std::max<std::size_t>(runs, 1), kEnded) {
    if (runs != 0) waiting_ = 0;
}

Merger::Key Merger::build(std::size_t node) {
    if (node >= size()) return key_of(node - size());
    const Key left = build(2 * node);
    const Key right = build(2 * node + 1);
    tree_[node] = std::max(left, right);
    return std::min(left, right);
}

Merger::Key Merger::replay(std::size_t run, Key key) {
    Key* tree = tree_.data();
    for (std::size_t node = (size() + run) / 2; node != 0; node /= 2) {
        // Which run is next cannot be foreseen, so this swaps by mask and not by branch.
        const Key other = tree[node];
        const auto mask = 0 - static_cast<std::uint64_t>(other < key);
        const Key difference = (other ^ key) & (Key{mask} << 64 | mask);
        tree[node] = other ^ difference;
        key ^= difference;
    }
    return key;
}

void Merger::supply(std::span<const Record> records) {
    const std::size_t run = waiting_.value_or(0);
    runs_[run] = {records.data(), records.data() + records.size()};
    waiting_.reset();
    if (built_) {
        tree_[0] = replay(run, key_of(run));
    } else if (run + 1 < size()) {
        waiting_ = run + 1;
    } else {
        tree_[0] = build(1);
        built_ = true;
    }
}

std::size_t Merger::take(std::span<Record> out, std::uint16_t* runs) {
    if (waiting_) return 0;
    Key winner = tree_[0];
    std::size_t count = 0;
    while (count < out.size() && static_cast<std::uint64_t>(winner) != UINT64_MAX) {
        const auto index = static_cast<std::size_t>(winner);
        Run& run = runs_[index];
        if (runs != nullptr) runs[count] = static_cast<std::uint16_t>(index);
        out[count++] = *run.next++;
        if (run.next == run.end) [[unlikely]] {
            waiting_ = index;
            break;
        }
        __builtin_prefetch(run.next + 4);
        winner = replay(index, Key{run.next->time} << 64 | index);
    }
    tree_[0] = winner;
    return count;
}

}  // namespace traceevt
