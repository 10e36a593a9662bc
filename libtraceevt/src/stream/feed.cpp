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

std::unique_ptr<Feed> make_feed(const Plan& plan, std::size_t lane, FeedOptions options) {
    if (plan.lanes[lane].has_subbuffers()) return make_page_feed(plan, lane, options);
    return plan.lanes[lane].capture->text ? make_text_feed(plan, lane) : make_sample_feed(plan, lane);
}

std::vector<std::unique_ptr<Feed>> make_feeds(const Plan& plan, FeedOptions options) {
    std::vector<std::unique_ptr<Feed>> feeds;
    for (std::size_t i = 0; i < plan.lanes.size(); ++i) {
        if (plan.starts_feed(i)) feeds.push_back(make_feed(plan, i, options));
    }
    return feeds;
}

}  // namespace traceevt
