// Input that cannot be read at an offset, because it is piped or compressed whole, is copied to a temporary file.
#pragma once

#include "input/damage_log.hpp"
#include "input/filter_source.hpp"
#include "input/source.hpp"

namespace traceevt {

/// How many bytes tell what a file is.
inline constexpr std::size_t kSniffSize = 1024;

/// Whether a file that starts so is gzip, zstd or xz.
bool is_compressed(std::string_view start);

/// Copies `start` and all that `next` gives, and decompresses it if need be. `check` sees the first bytes of the
/// result, and throws if there is no point in going on.
SourcePointer spool(const std::string& name, std::string start, const ReadNext& next,
                    const std::function<void(std::string_view)>& check, DamageLog& damage);
/// The same for a file that is compressed whole.
SourcePointer spool(const SourcePointer& source, const std::function<void(std::string_view)>& check, DamageLog& damage);

/// A compressed table, such as kallsyms. Throws Error if it is damaged or too large.
std::string unpacked(const std::string& name, std::string_view bytes);

}  // namespace traceevt
