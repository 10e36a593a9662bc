// All of libtraceevt.
#pragma once

#include <traceevt/common_fields.hpp>
#include <traceevt/header_page.hpp>
#include <traceevt/printer.hpp>
#include <traceevt/record_filter.hpp>
#include <traceevt/trace.hpp>
