python = import('python').find_installation(pure: false)
# From the interpreter's own package, which is the one that pyproject.toml asks for.
pybind11_include = run_command(python, '-c', 'import pybind11; print(pybind11.get_include())', check: true).stdout().strip()

python.extension_module(
  '_native',
  files(
    'src/bind_analyses.cpp',
    'src/bind_events.cpp',
    'src/bind_outputs.cpp',
    'src/bind_requests.cpp',
    'src/bind_spans.cpp',
    'src/bind_tables.cpp',
    'src/interrupts.cpp',
    'src/module.cpp',
  ),
  cpp_args: ['-isystem', pybind11_include],
  link_args: cpp.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  dependencies: [traceevt_internal_dep, python.dependency().as_system()],
  gnu_symbol_visibility: 'inlineshidden',
  subdir: 'traceevt',
  install: true,
)
python.install_sources(
  'traceevt/__init__.py',
  'traceevt/_native.pyi',
  'traceevt/_options.py',
  'traceevt/_result.py',
  'traceevt/_source.py',
  'traceevt/_spans.py',
  'traceevt/_table.py',
  'traceevt/_trace.py',
  'traceevt/dask.py',
  'traceevt/py.typed',
  subdir: 'traceevt',
)
