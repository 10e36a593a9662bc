boost_headers = dependency('boost', include_type: 'system')
kbuf_include = include_directories('include')

kbuf_static = static_library(
  'kbuf', 'src/record.cpp', 'src/subbuffer.cpp',
  include_directories: kbuf_include,
  dependencies: boost_headers,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
  install: installs,
)
kbuf_static_dep = declare_dependency(link_with: kbuf_static, include_directories: kbuf_include, dependencies: boost_headers)

if installs
  kbuf_shared = shared_library(
    'kbuf',
    link_whole: kbuf_static,
    version: meson.project_version(),
    soversion: soversion,
    install: true,
  )
  kbuf_dep = declare_dependency(link_with: kbuf_shared, include_directories: kbuf_include, dependencies: boost_headers)
  meson.override_dependency('kbuf', kbuf_dep)
  install_subdir('include/kbuf', install_dir: get_option('includedir'))
  pkgconfig.generate(kbuf_shared, name: 'kbuf', description: 'A zero-copy reader of ftrace sub-buffers (C++20)')
endif
