#pragma once

#include <intel-pt.h>

#include "base/lazy_library.hpp"
#include "input/pt/decoder.hpp"

namespace traceevt::pt {

struct Libipt : LazyLibrary {
    Libipt() : LazyLibrary("libipt.so.2", "--itrace") {}

    TRACEEVT_LAZY_CALL(pt_cpu_errata);
    TRACEEVT_LAZY_CALL(pt_pkt_alloc_decoder);
    TRACEEVT_LAZY_CALL(pt_pkt_free_decoder);
    TRACEEVT_LAZY_CALL(pt_pkt_sync_forward);
    TRACEEVT_LAZY_CALL(pt_pkt_get_sync_offset);
    TRACEEVT_LAZY_CALL(pt_pkt_next);
    TRACEEVT_LAZY_CALL(pt_blk_alloc_decoder);
    TRACEEVT_LAZY_CALL(pt_blk_free_decoder);
    TRACEEVT_LAZY_CALL(pt_blk_sync_forward);
    TRACEEVT_LAZY_CALL(pt_blk_get_offset);
    TRACEEVT_LAZY_CALL(pt_blk_get_sync_offset);
    TRACEEVT_LAZY_CALL(pt_blk_set_image);
    TRACEEVT_LAZY_CALL(pt_blk_time);
    TRACEEVT_LAZY_CALL(pt_blk_next);
    TRACEEVT_LAZY_CALL(pt_blk_event);
    TRACEEVT_LAZY_CALL(pt_insn_alloc_decoder);
    TRACEEVT_LAZY_CALL(pt_insn_free_decoder);
    TRACEEVT_LAZY_CALL(pt_insn_sync_forward);
    TRACEEVT_LAZY_CALL(pt_insn_set_image);
    TRACEEVT_LAZY_CALL(pt_insn_next);
    TRACEEVT_LAZY_CALL(pt_insn_event);
    TRACEEVT_LAZY_CALL(pt_iscache_alloc);
    TRACEEVT_LAZY_CALL(pt_iscache_free);
    TRACEEVT_LAZY_CALL(pt_iscache_set_limit);
    TRACEEVT_LAZY_CALL(pt_iscache_add_file);
    TRACEEVT_LAZY_CALL(pt_image_alloc);
    TRACEEVT_LAZY_CALL(pt_image_free);
    TRACEEVT_LAZY_CALL(pt_image_add_cached);
};

inline const Libipt& libipt() {
    static const Libipt library;
    return library;
}

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <class Object>
Owned<Object> owned(Object* object, void (*release)(Object*)) {
    if (object == nullptr) throw std::bad_alloc{};
    return {object, release};
}

/// libipt's decoders only read the bytes.
inline pt_config config_for(std::string_view packets) {
    pt_config config{};
    config.size = sizeof config;
    config.begin = reinterpret_cast<std::uint8_t*>(const_cast<char*>(packets.data()));
    config.end = config.begin + packets.size();
    return config;
}

}  // namespace traceevt::pt
