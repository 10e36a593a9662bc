test(
  'compat', executable(
    'compat_test', 'kbuffer_test.cpp', 'tep_test.cpp', 'trace_seq_test.cpp',
    dependencies: [compat_dep, gtest],
  ),
)

original_dep = dependency('libtraceevent', required: false)
if original_dep.found() and add_languages('c', native: false, required: false)
  dump_original = executable('dump_original', 'dump_trace.c', dependencies: original_dep)
  dump_shared = executable('dump_shared', 'dump_trace.c', dependencies: compat_dep)
  dump_static = executable(
    'dump_static', 'dump_trace.c',
    include_directories: compat_include,
    link_with: compat_static,
    dependencies: private_deps,
    link_language: 'cpp',
  )
  test(
    'compat-against-libtraceevent', find_program('pytest-3', 'pytest'),
    args: ['-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
    env: test_env + {
      'DUMP_ORIGINAL': dump_original.full_path(),
      'DUMP_SHARED': dump_shared.full_path(),
      'DUMP_STATIC': dump_static.full_path(),
      'LIBRARY': compat_shared.full_path(),
    },
    depends: [dump_original, dump_shared, dump_static],
    timeout: 120,
  )
endif

# It is run by hand, and loads both libraries, whose calls have the same names.
executable(
  'library_bench', '../bench/library_bench.cpp',
  include_directories: compat_include,
  cpp_args: '-DCOMPAT_LIBRARY="@0@"'.format(compat_shared.full_path()),
  dependencies: [traceevt_internal_dep, cpp.find_library('dl', required: false)],
  link_depends: compat_shared,
)
