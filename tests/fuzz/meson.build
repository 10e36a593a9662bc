executable(
  'fuzz', 'targets.cpp',
  include_directories: include_directories('..'),
  dependencies: traceevt_internal_dep,
  link_args: '-fsanitize=fuzzer',
)
