#include "input/perf/deferred_chains.hpp"

namespace traceevt::perf {

DeferredChains::DeferredChains(const PerfFile& file)
    : file_(&file), ahead_(file, [](const Damage& /*found_with_the_samples*/) {}) {}

Bytes DeferredChains::find(std::uint64_t cookie) {
    auto found = chains_.find(cookie);
    while (found == chains_.end() && !has_ended_) {
        const RawRecord* record = ahead_.next();
        has_ended_ = record == nullptr;
        if (has_ended_ || record->type != DeferredChain) continue;
        Words words{record->body, file_->order};
        const std::uint64_t its_cookie = words.u64();
        chains_.try_emplace(its_cookie, as_text(words.items(words.u64(), 8)));
        found = chains_.find(cookie);
    }
    return found == chains_.end() ? Bytes{} : as_bytes(found->second);
}

void DeferredChains::pass(const RawRecord& record) {
    Fields fields;
    read_fields(*file_, record, fields);
    chains_.erase(std::exchange(last_cookies_[fields.tid], Words{record.body, file_->order}.u64()));
}

}  // namespace traceevt::perf
