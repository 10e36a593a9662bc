#include "stream/feed.hpp"

namespace traceevt {

Loader::Loader(const Plan& plan) {
    for (std::size_t i = 0; i < plan.captures.size(); ++i) selectors.emplace_back(plan, i);
}

void Feed::for_each(Loader& loader, const std::function<bool(const LoadedBlock&, std::span<Record>)>& visit) {
    LoadedBlock load;
    BlockSequence sequence{is_live()};
    while (!sequence.has_left_window() && claim(load, loader)) {
        fill(load, loader);
        const std::span<Record> records = sequence.follow(load.edges, &load, load.damage);
        if (!visit(load, records)) return;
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
