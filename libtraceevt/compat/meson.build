compat_include = include_directories('include', 'include/traceevent', 'include/trace-cmd')

plugin_folder = get_option('plugin_folder')
if plugin_folder == ''
  multiarch = run_command(cpp.cmd_array(), '-print-multiarch', check: false).stdout().strip()
  plugin_folder = '/usr/lib' / multiarch / 'traceevent/plugins'
endif
dl = dependency('dl')

compat_objects = static_library(
  'traceevt-compat-objects',
  'src/btf.cpp',
  'src/errors.cpp',
  'src/events.cpp',
  'src/fields.cpp',
  'src/filters.cpp',
  'src/handle.cpp',
  'src/handlers.cpp',
  'src/kbuffer.cpp',
  'src/kernel.cpp',
  'src/logging.cpp',
  'src/plugin_options.cpp',
  'src/plugins.cpp',
  'src/print_tree.cpp',
  'src/printing.cpp',
  'src/sequence_format.cpp',
  'src/symbols.cpp',
  'src/tasks.cpp',
  'src/trace_seq.cpp',
  cpp_args: '-DSYSTEM_PLUGIN_FOLDER="@0@"'.format(plugin_folder),
  # Only the public headers are in reach.
  include_directories: [compat_include, traceevt_include],
  dependencies: kbuf_static_dep,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
file_objects = static_library(
  'traceevt-compat-files',
  'src/files/guests.cpp',
  'src/files/iteration.cpp',
  'src/files/loaded_kernel.cpp',
  'src/files/open.cpp',
  'src/files/records.cpp',
  include_directories: [compat_include, traceevt_include, 'src'],
  dependencies: kbuf_static_dep,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
without_features = static_library(
  'traceevt-without-features', feature_sources,
  include_directories: [traceevt_include, internal_include],
  dependencies: kbuf_static_dep,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
# Both libraries hold the engine, so that a C program needs no other of ours.
compat_static = static_library(
  'traceevt-compat',
  objects: [
    compat_objects.extract_all_objects(recursive: false),
    file_objects.extract_all_objects(recursive: false),
    engine.extract_all_objects(recursive: false),
    without_features.extract_all_objects(recursive: false),
    kbuf_static.extract_all_objects(recursive: false),
  ],
  install: true,
)
c_link_args = ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-Bsymbolic-functions']
c_exports = files('exports.map')
compat_shared = shared_library(
  'traceevt-compat',
  link_whole: [compat_objects, file_objects],
  link_with: [engine, without_features],
  dependencies: [kbuf_static_dep, private_deps, dl],
  link_args: c_link_args,
  link_depends: c_exports,
  version: meson.project_version(),
  soversion: '0',
  install: true,
)
compat_dep = declare_dependency(link_with: compat_shared, include_directories: compat_include)
meson.override_dependency('traceevt-compat', compat_dep)

# In a folder of their own, these never shadow the system's.
foreach folder : ['include/traceevent', 'include/trace-cmd']
  install_subdir(folder, install_dir: get_option('includedir') / 'traceevt-compat')
endforeach
c_header_folders = ['traceevt-compat', 'traceevt-compat/traceevent', 'traceevt-compat/trace-cmd']
pkgconfig.generate(
  name: 'traceevt-compat',
  description: 'The C calls of libtraceevent, kbuffer and libtracecmd, on the traceevt engine',
  subdirs: c_header_folders,
  libraries: ['-L${libdir}', '-ltraceevt-compat'],
  # As flags, so that users of the shared library need none of these packages' own files.
  libraries_private: ['-lboost_iostreams', '-lzstd', '-lfmt', '-lre2', '-pthread', '-lstdc++', '-lm', '-ldl'],
)

subdir('drop-in')
