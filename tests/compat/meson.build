# Not linked, as no plugin is: it finds the library in the program that loads it.
demo_plugin = shared_module('demo', 'demo_plugin.c', name_prefix: '', include_directories: compat_include)
test(
  'compat', executable(
    'compat_test',
    'kbuffer_test.cpp', 'plugins_test.cpp', 'print_tree_test.cpp', 'tep_test.cpp', 'trace_seq_test.cpp', 'tracecmd_test.cpp',
    cpp_args: ['-DDEMO_PLUGIN="@0@"'.format(demo_plugin.full_path()), '-DTESTDATA="@0@"'.format(test_env['TESTDATA'])],
    include_directories: '..',
    dependencies: [compat_dep, gtest, traceevt_internal_dep.partial_dependency(includes: true)],
    link_depends: demo_plugin,
    override_options: ['optimization=0'],
  ),
)

original_dep = dependency('libtraceevent', required: false)
if original_dep.found()
  dump_original = executable('dump_original', 'dump_trace.c', dependencies: original_dep)
  dump_shared = executable('dump_shared', 'dump_trace.c', dependencies: compat_dep)
  dump_static = executable(
    'dump_static', 'dump_trace.c',
    include_directories: compat_include,
    link_with: compat_static,
    dependencies: [private_deps, dl],
    link_language: 'cpp',
  )
  test(
    'compat-against-libtraceevent', find_program('pytest-3', 'pytest'),
    args: ['-q', '-p', 'no:cacheprovider', files('test_against_libtraceevent.py')],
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

tracecmd_dep = dependency('libtracecmd', required: false)
if tracecmd_dep.found() and original_dep.found()
  stock = {'dependencies': [tracecmd_dep, original_dep], 'c_args': '-D_GNU_SOURCE'}
  programs = {
    'LAYOUTS': executable('layouts', 'layouts.c', include_directories: compat_include, c_args: '-D_GNU_SOURCE'),
    'LAYOUTS_ORIGINAL': executable('layouts_original', 'layouts.c', kwargs: stock),
    'LIST_RECORDS': executable('list_records', 'list_records.c', kwargs: stock),
  }
  drop_in_env = test_env + {'DROP_IN': meson.project_build_root() / 'drop-in'}
  needed = [drop_in_links]
  foreach name, program : programs
    drop_in_env += {name: program.full_path()}
    needed += program
  endforeach
  # A stock program cannot load a library that has a sanitizer, and such builds leave this suite out.
  test(
    'drop-in', find_program('pytest-3', 'pytest'),
    args: ['-q', '-p', 'no:cacheprovider', files('test_drop_in.py')],
    env: drop_in_env,
    depends: needed,
    suite: 'install',
    timeout: 120,
  )
  executable('read_records', '../bench/read_records.c', kwargs: stock)
endif

# It is run by hand, and loads both libraries, whose calls have the same names.
executable(
  'library_bench', '../bench/library_bench.cpp',
  include_directories: compat_include,
  cpp_args: '-DCOMPAT_LIBRARY="@0@"'.format(compat_shared.full_path()),
  dependencies: [traceevt_internal_dep, cpp.find_library('dl', required: false)],
  link_depends: compat_shared,
)
