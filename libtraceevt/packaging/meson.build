# The shared library, and the ways in which other builds find it.
exports = meson.current_source_dir() / 'exports.map'
traceevt_shared = shared_library(
  'traceevt',
  link_whole: traceevt_static,
  link_args: '-Wl,--version-script=' + exports,
  link_depends: exports,
  version: meson.project_version(),
  soversion: soversion,
  install: true,
)
if get_option('default_library') == 'static'
  traceevt_dep = declare_dependency(link_with: traceevt_static, include_directories: traceevt_include, dependencies: kbuf_static_dep)
else
  traceevt_dep = declare_dependency(link_with: traceevt_shared, include_directories: traceevt_include, dependencies: kbuf_dep)
endif
meson.override_dependency('traceevt', traceevt_dep)

install_subdir('../include/traceevt', install_dir: get_option('includedir'))

# Spelt out, since what meson would derive asks every user for the build's own -dev packages.
pkgconfig.generate(
  name: 'traceevt',
  description: 'Reads Linux kernel traces: trace.dat, perf.data and tracefs (C++20)',
  requires: 'kbuf',
  libraries: ['-L${libdir}', '-ltraceevt'],
  libraries_private: ['-lboost_iostreams', '-lzstd', '-lfmt', '-lre2', '-pthread'] + feature_libraries,
)

cmake_folder = get_option('libdir') / 'cmake' / 'traceevt'
up_to_prefix = []
foreach part : cmake_folder.split('/')
  up_to_prefix += '..'
endforeach
cmake_values = {
  'VERSION': meson.project_version(),
  'FEATURE_LIBRARIES': ' '.join(feature_libraries),
  # Relative where it can be, so that the installed tree may be moved.
  'INCLUDEDIR': cmake_folder.startswith('/') ? get_option('prefix') / get_option('includedir') : '${CMAKE_CURRENT_LIST_DIR}' / '/'.join(up_to_prefix) / get_option('includedir'),
}
foreach name : ['traceevt-config.cmake', 'traceevt-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values, install_dir: cmake_folder)
endforeach
