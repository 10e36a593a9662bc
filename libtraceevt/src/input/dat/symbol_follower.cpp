#include "input/dat/symbol_follower.hpp"

#include "base/large_memory.hpp"
#include "input/dat/metadata.hpp"

namespace traceevt::dat {

void SymbolFollower::operator()(std::string_view so_far, std::size_t size) noexcept {
    ready_ = size == 0 ? kEnded : so_far.size();
    ready_.notify_one();
    if (size == 0) {
        if (list_.valid()) list_.wait();
    } else if (so_far.empty()) {
        try {
            list_ = std::async(std::launch::async, &SymbolFollower::follow, this, so_far.data(), size);
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the text is then read afterwards.
        }
    }
}

SymbolList SymbolFollower::follow(const char* section, std::size_t size) {
    fault_in({section, size});
    SymbolList list;
    list.expect(size);
    for (std::size_t seen = 0;;) {
        ready_.wait(seen);
        seen = ready_;
        if (seen == kEnded) return list;
        const std::string_view text = std::string_view{section, seen}.substr(std::min(seen, size_word_of(Kallsyms)));
        const std::size_t last_end = text.substr(list.text_read).rfind('\n');
        if (last_end != std::string_view::npos) list.read(text.substr(0, list.text_read + last_end + 1));
    }
}

}  // namespace traceevt::dat
