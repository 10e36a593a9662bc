test_env = {'TESTDATA': meson.project_source_root() / 'testdata', 'TRACEEVT': traceevt_tool.full_path()}
gtest = [dependency('gtest_main'), dependency('gmock')]

test(
  'cli', find_program('pytest-3', 'pytest'),
  args: ['-q', '-p', 'no:cacheprovider', meson.current_source_dir() / 'cli'],
  env: test_env,
  depends: traceevt_tool,
  timeout: 900,
)

subdir('compat')
