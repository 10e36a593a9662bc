#include "stream/destination.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"

namespace traceevt {

void refuse_foreign_suffix(const std::filesystem::path& path, std::string_view more, std::string_view advice) {
    constexpr std::string_view kForeign =
        "png jpg jpeg gif webp bmp svg pdf ps html htm xml yaml yml toml md docx xls xlsx ods tsv parquet arrow "
        "feather "
        "avro orc h5 hdf5 npy npz pkl pickle db sqlite sqlite3 duckdb pcap pcapng ctf etl pprof folded "
        "gz tgz zst zstd xz bz2 lz4 zip tar 7z";
    const std::string suffix = lower_case(path.extension().string());
    if (suffix.size() < 2 || !fmt::format(" {} {} ", kForeign, more).contains(' ' + suffix.substr(1) + ' ')) return;
    throw Error(path, std::nullopt, fmt::format("this command does not write {} files; {}", suffix, advice),
                Error::Kind::Request);
}

FileRules rules_for(const OutputFile& file, const Capture& capture) {
    FileRules rules{
        .overwrite = file.overwrite,
        .readers = capture.files.readers(),
        .check_replaceable = [&capture](const std::filesystem::path& path) { capture.files.refuse_as_output(path); }};
    if (file.on_temporary) rules.on_temporary = file.on_temporary;
    return rules;
}

}  // namespace traceevt
