# The same code under the names that installed programs load. It goes to a folder that no loader searches by itself.
drop_in_folder = get_option('libdir') / 'traceevt' / 'drop-in'
drop_in_traceevent = shared_library(
  'traceevent',
  link_whole: compat_objects,
  link_with: [engine, without_features],
  dependencies: [kbuf_static_dep, private_deps, dl],
  link_args: c_link_args,
  link_depends: c_exports,
  soversion: '1',
  install: true,
  install_dir: drop_in_folder,
)
drop_in_tracecmd = shared_library(
  'tracecmd',
  link_whole: file_objects,
  link_with: [drop_in_traceevent, engine, without_features],
  dependencies: [kbuf_static_dep, private_deps],
  link_args: c_link_args,
  link_depends: c_exports,
  soversion: '1',
  install: true,
  install_dir: drop_in_folder,
  install_rpath: '$ORIGIN',
)

# The versions are those of the libraries that these stand in for.
foreach name, facts : {'traceevent': ['1.9.0', '-ltraceevent'], 'tracecmd': ['1.5.5', '-ltracecmd -ltraceevent']}
  pkgconfig.generate(
    name: 'lib' + name,
    description: 'traceevt in the place of lib' + name,
    version: facts[0],
    subdirs: c_header_folders,
    libraries: ['-L${libdir}/traceevt/drop-in', facts[1].split()],
    install_dir: drop_in_folder / 'pkgconfig',
  )
endforeach

# meson builds only beside the sources, so build/drop-in holds links.
drop_in_links = custom_target(
  output: 'links',
  input: [drop_in_traceevent, drop_in_tracecmd],
  command: ['sh', '-c', 'mkdir -p "$0" && ln -sfr "$1" "$2" "$0" && touch "$3"', meson.project_build_root() / 'drop-in', '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
)
