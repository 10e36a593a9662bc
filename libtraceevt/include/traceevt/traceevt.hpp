// All of libtraceevt.
#pragma once

#include <traceevt/printer.hpp>
#include <traceevt/trace.hpp>
