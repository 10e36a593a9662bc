/// @file
/// The three structs of Arrow's C data and stream interfaces. Their layout is frozen, so no Arrow library is needed.
/// The guards are those of the specification, so this can be included beside any other copy.
#pragma once

#include <cstdint>

#ifndef ARROW_C_DATA_INTERFACE
/// Says that ArrowSchema, ArrowArray and the flags are defined.
#define ARROW_C_DATA_INTERFACE

/// The order of a dictionary's words has a meaning.
#define ARROW_FLAG_DICTIONARY_ORDERED 1
/// A column may hold nulls.
#define ARROW_FLAG_NULLABLE 2
/// A map's keys are in order.
#define ARROW_FLAG_MAP_KEYS_SORTED 4

/// The type of a column, or of a batch of them.
struct ArrowSchema {
    const char* format;             ///< The type, such as `i` or `+s`.
    const char* name;               ///< The column's.
    const char* metadata;           ///< May be null.
    std::int64_t flags;             ///< Some of the `ARROW_FLAG_` values.
    std::int64_t n_children;        ///< How many `children` there are.
    ArrowSchema** children;         ///< A batch's columns, or a list's items.
    ArrowSchema* dictionary;        ///< The type of the words that numbers stand for, if they do.
    void (*release)(ArrowSchema*);  ///< Its owner calls this once. Null after that.
    void* private_data;             ///< The producer's.
};

/// The rows of a column, or of a batch of them.
struct ArrowArray {
    std::int64_t length;           ///< In rows.
    std::int64_t null_count;       ///< How many are null.
    std::int64_t offset;           ///< Rows to skip at the start of the buffers.
    std::int64_t n_buffers;        ///< How many `buffers` there are.
    std::int64_t n_children;       ///< How many `children` there are.
    const void** buffers;          ///< Validity, then offsets and values as the type has them.
    ArrowArray** children;         ///< A batch's columns, or a list's items.
    ArrowArray* dictionary;        ///< The words that numbers stand for, if they do.
    void (*release)(ArrowArray*);  ///< Its owner calls this once. Null after that.
    void* private_data;            ///< The producer's.
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
/// Says that ArrowArrayStream is defined.
#define ARROW_C_STREAM_INTERFACE

/// Batches of one type. The first two functions give 0, or an `errno` value.
struct ArrowArrayStream {
    int (*get_schema)(ArrowArrayStream*, ArrowSchema*);  ///< The type of every batch.
    int (*get_next)(ArrowArrayStream*, ArrowArray*);     ///< At the end, an array whose `release` is null.
    const char* (*get_last_error)(ArrowArrayStream*);    ///< The message of the call that failed.
    void (*release)(ArrowArrayStream*);                  ///< Its owner calls this once. Null after that.
    void* private_data;                                  ///< The producer's.
};
#endif
