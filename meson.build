project(
  'traceevt', 'cpp',
  version: '0.2.0',
  meson_version: '>= 1.0',
  # Compiled a few files at a time, the library builds in a third of the time, and hot calls are inlined.
  default_options: [ 'buildtype=release', 'warning_level=2', 'unity=on', 'unity_size=16'],
)

cpp = meson.get_compiler('cpp')
# Debian's cross compilers for 32-bit and big-endian hosts are GCC 12, so the sources keep to the C++23 that it has.
least_version = {'gcc': meson.is_cross_build() ? '12' : '16', 'clang': '22'}.get(cpp.get_id(), '0')
if cpp.version().version_compare('< ' + least_version)
  error('traceevt needs @0@ @1@ or later, and this is @2@'.format(cpp.get_id(), least_version, cpp.version()))
endif
# Debian's meson has no `cpp_std` for it. As an argument it also wins over the standard of a parent project.
add_project_arguments('-std=c++23', language: 'cpp')
if get_option('tests')
  add_languages('c', native: false)
  add_project_arguments(meson.get_compiler('c').first_supported_argument('-std=gnu23', '-std=gnu2x'), language: 'c')
endif
# Designated initialisers leave out what has a default, on purpose.
add_project_arguments(
  cpp.get_supported_arguments('-Wno-missing-field-initializers', '-Wshadow=local', '-Wconversion', '-fno-semantic-interposition'),
  language: 'cpp',
)
if cpp.get_id() == 'gcc'
  # It warns wrongly inside std::string and std::optional once they are inlined.
  add_project_arguments('-Wno-restrict', '-Wno-maybe-uninitialized', '-Wno-stringop-overread', '-Wno-stringop-overflow', language: 'cpp')
  # On x86 it clears a struct of 100 bytes with `rep stos`, which takes longer to start than a span takes to find.
  add_project_arguments(cpp.get_supported_arguments('-mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign'), language: 'cpp')
  # On 32-bit ARM it notes each argument that GCC 6 passed otherwise.
  add_project_arguments('-Wno-psabi', language: 'cpp')
endif
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
endif


installs = not get_option('python')
soversion = '0.2'
pkgconfig = import('pkgconfig')

subdir('libkbuf')
subdir('libtraceevt')
if installs and (get_option('tools').enabled() or (get_option('tools').auto() and not meson.is_subproject()))
  subdir('tools')
endif
if get_option('tests')
  subdir('tests')
endif
if get_option('fuzz')
  subdir('tests/fuzz')
endif
