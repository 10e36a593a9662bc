// Events as rows of RFC 4180.
#pragma once

#include "export/shapes.hpp"

namespace traceevt {

/// The first line of a table of this type, or of one that has only the columns common to all.
std::string csv_header(const Capture& capture, const Shape* shape);

/// One row of a batch's text.
struct RowEnd {
    std::uint16_t type = 0;
    std::size_t offset = 0;
};

class CsvRenderer final : public ExportRenderer<CsvRenderer> {
public:
    /// With `notes_rows`, each batch owns a vector with the RowEnd of each row.
    CsvRenderer(const ExportJob& job, bool notes_rows);

    void write(RecordBatch& batch, const Record& record, std::uint64_t number);

private:
    struct LaneLabels {
        PaddedText cpu;
        PaddedText instance;
    };

    bool notes_rows_;
    Shapes<Shape> shapes_;
    TaskTexts tasks_;
    std::vector<LaneLabels> lanes_;
    TextBuffer scratch_;
};

}  // namespace traceevt
