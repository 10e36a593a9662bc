#include "stream/feed.hpp"

namespace traceevt {

std::span<Record> Load::following(bool& previous_kept) {
    std::span<Record> kept = records();
    const bool dropped = !kept.empty() && kept[0].has(Record::Tentative) && !previous_kept;
    if (dropped) kept = kept.subspan(1);
    if (last_kept) previous_kept = *last_kept;
    return kept;
}

Loader::Loader(const Plan& plan) {
    for (std::size_t i = 0; i < plan.captures.size(); ++i) selectors.emplace_back(*plan.captures[i], plan.filters[i]);
}

void Feed::for_each(Loader& loader, const std::function<bool(const Load&, std::span<Record>)>& visit) {
    Load load;
    bool previous_kept = false;
    while (claim(load, loader)) {
        fill(load, loader);
        if (load.past_window || !visit(load, load.following(previous_kept))) return;
    }
}

std::vector<std::unique_ptr<Feed>> make_feeds(const Plan& plan, FeedOptions options) {
    std::vector<std::unique_ptr<Feed>> feeds;
    for (std::size_t i = 0; i < plan.lanes.size(); ++i) {
        if (!plan.lanes[i].has_samples()) {
            feeds.push_back(make_page_feed(plan, i, options));
        } else if (i == 0 || plan.lanes[i - 1].file != plan.lanes[i].file) {
            feeds.push_back(make_sample_feed(plan, i));
        }
    }
    return feeds;
}

}  // namespace traceevt
