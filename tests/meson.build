test_env = {'TESTDATA': meson.project_source_root() / 'testdata', 'TRACEEVT': traceevt_tool.full_path()}
gtest = [dependency('gtest_main'), dependency('gmock')]

test(
  'cli', find_program('pytest-3', 'pytest'),
  args: ['-q', '-p', 'no:cacheprovider', meson.current_source_dir() / 'cli'],
  env: test_env,
  depends: traceevt_tool,
  timeout: 1200,
)

unit_tests = executable(
  'unit_tests',
  'api/passes_test.cpp',
  'api/printer_test.cpp',
  'api/spans_test.cpp',
  'api/table_test.cpp',
  'api/trace_test.cpp',
  'base/cache_test.cpp',
  'base/text_test.cpp',
  'expr/compiler_test.cpp',
  'expr/expression_test.cpp',
  'filter/filter_test.cpp',
  'kbuf/subbuffer_test.cpp',
  'names/names_test.cpp',
  'names/symbol_list_test.cpp',
  'print/decoders_test.cpp',
  'print/print_test.cpp',
  'report/call_depth_test.cpp',
  'schema/event_type_test.cpp',
  'stream/ordered_records_test.cpp',
  'stream/time_order_test.cpp',
  cpp_args: ['-DPROJECT_VERSION="@0@"'.format(meson.project_version()), '-DTESTDATA="@0@"'.format(test_env['TESTDATA']), '-DCOMPILER="@0@"'.format(' '.join(cpp.cmd_array()))],
  dependencies: [traceevt_internal_dep, gtest],
  # The tests' own code needs no speed, and compiles in a fraction of the time this way.
  override_options: ['optimization=0', 'unity=on', 'unity_size=16'],
)
test('unit', unit_tests, timeout: 300)
subdir('compat')

test(
  'install', find_program('pytest-3', 'pytest'),
  args: ['-q', '-p', 'no:cacheprovider', meson.current_source_dir() / 'install' / 'test_install.py'],
  env: {'TRACEEVT_BUILD': meson.project_build_root()},
  suite: 'install',
  timeout: 600,
)
