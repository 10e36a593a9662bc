project(
  'traceevt', 'cpp',
  version: '0.2.0',
  meson_version: '>= 1.0',
  # Compiled a few files at a time, the library builds in a third of the time, and hot calls are inlined.
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'unity=on', 'unity_size=16'],
)

cpp = meson.get_compiler('cpp')
# Designated initialisers leave out what has a default, on purpose.
add_project_arguments(
  cpp.get_supported_arguments('-Wno-missing-field-initializers', '-Wshadow=local', '-Wconversion', '-fno-semantic-interposition'),
  language: 'cpp',
)
# GCC 12 warns wrongly inside std::string and std::optional once they are inlined.
if cpp.get_id() == 'gcc'
  add_project_arguments('-Wno-restrict', '-Wno-maybe-uninitialized', '-Wno-stringop-overread', '-Wno-stringop-overflow', language: 'cpp')
  # On x86 it clears a struct of 100 bytes with `rep stos`, which takes longer to start than a span takes to find.
  add_project_arguments(cpp.get_supported_arguments('-mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign'), language: 'cpp')
  # On 32-bit ARM it notes each argument that GCC 6 passed otherwise.
  add_project_arguments('-Wno-psabi', language: 'cpp')
else
  # libstdc++ 12's own stable_sort calls a function that it marks as deprecated.
  add_project_arguments('-Wno-deprecated-declarations', language: 'cpp')
endif
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
endif
# A subproject's default options are ignored, and this one is not optional.
always = ['cpp_std=c++20']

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
