// Lists as text, for outputs that have one cell for each value.
#pragma once

#include "values/columns.hpp"

namespace traceevt {

/// As JSON arrays: `[1,2,3]` and `["a",null]`.
void write_list(TextBuffer& out, Numbers numbers, bool is_signed);
void write_list(TextBuffer& out, Bytes bytes);
void write_list(TextBuffer& out, Texts texts);

/// Frames in hex, or their symbols with `?` for each unknown one, set apart by spaces.
void write_frames(TextBuffer& out, Numbers frames);
void write_frame_symbols(TextBuffer& out, Columns& columns, const Column& column, Numbers frames);

}  // namespace traceevt
