/// @file
/// All of libtraceevt.
#pragma once

#include <traceevt/check.hpp>
#include <traceevt/common_fields.hpp>
#include <traceevt/counters.hpp>
#include <traceevt/cut.hpp>
#include <traceevt/export.hpp>
#include <traceevt/formats.hpp>
#include <traceevt/header_page.hpp>
#include <traceevt/info.hpp>
#include <traceevt/latency.hpp>
#include <traceevt/limits.hpp>
#include <traceevt/printer.hpp>
#include <traceevt/record_blocks.hpp>
#include <traceevt/record_filter.hpp>
#include <traceevt/recorder_facts.hpp>
#include <traceevt/report.hpp>
#include <traceevt/spans.hpp>
#include <traceevt/stats.hpp>
#include <traceevt/table.hpp>
#include <traceevt/tasks.hpp>
#include <traceevt/timeline.hpp>
#include <traceevt/trace.hpp>
#include <traceevt/values.hpp>
#include <traceevt/version.hpp>
