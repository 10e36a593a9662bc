compat_include = include_directories('include', 'include/traceevent')

compat_objects = static_library(
  'traceevt-compat-objects',
  'src/errors.cpp',
  'src/events.cpp',
  'src/fields.cpp',
  'src/filters.cpp',
  'src/handle.cpp',
  'src/handlers.cpp',
  'src/kbuffer.cpp',
  'src/kernel.cpp',
  'src/printing.cpp',
  'src/symbols.cpp',
  'src/tasks.cpp',
  'src/trace_seq.cpp',
  # Only the public headers are in reach.
  include_directories: [compat_include, traceevt_include],
  dependencies: kbuf_static_dep,
  override_options: always,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
without_features = static_library(
  'traceevt-without-features', feature_sources,
  include_directories: [traceevt_include, internal_include],
  dependencies: kbuf_static_dep,
  override_options: always,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
# Both libraries hold the engine, so that a C program needs no other of ours.
compat_static = static_library(
  'traceevt-compat',
  objects: [
    compat_objects.extract_all_objects(recursive: false),
    engine.extract_all_objects(recursive: false),
    without_features.extract_all_objects(recursive: false),
    kbuf_static.extract_all_objects(recursive: false),
  ],
  install: true,
)
compat_shared = shared_library(
  'traceevt-compat',
  link_whole: compat_objects,
  link_with: [engine, without_features],
  dependencies: [kbuf_static_dep, private_deps],
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-Bsymbolic-functions'],
  link_depends: 'exports.map',
  version: meson.project_version(),
  soversion: '0',
  install: true,
)
compat_dep = declare_dependency(link_with: compat_shared, include_directories: compat_include)
meson.override_dependency('traceevt-compat', compat_dep)

# In a folder of their own, these never shadow the system's.
install_subdir('include/traceevent', install_dir: get_option('includedir') / 'traceevt-compat')
pkgconfig.generate(
  name: 'traceevt-compat',
  description: 'The C calls of libtraceevent and kbuffer, on the traceevt engine',
  subdirs: ['traceevt-compat', 'traceevt-compat/traceevent'],
  libraries: ['-L${libdir}', '-ltraceevt-compat'],
  # As flags, so that users of the shared library need none of these packages' own files.
  libraries_private: ['-lboost_iostreams', '-lzstd', '-lfmt', '-lre2', '-pthread', '-lstdc++', '-lm'],
)
