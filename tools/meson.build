traceevt_tool = executable(
  'traceevt',
  files(
    'command_line.cpp',
    'commands.cpp',
    'console.cpp',
    'cut_command.cpp',
    'export_command.cpp',
    'main.cpp',
    'measuring_commands.cpp',
    'output_files.cpp',
    'pager.cpp',
    'reference.cpp',
    'report_command.cpp',
    'session.cpp',
    'shared_options.cpp',
    'span_commands.cpp',
    'summary_commands.cpp',
    'timing_commands.cpp',
  ),
  dependencies: [traceevt_static_dep, dependency('fmt'),  dependency('CLI11', include_type: 'system')],
  install: true,
)

if meson.can_run_host_binaries()
  custom_target(
    output: 'traceevt.1',
    command: [traceevt_tool, '--manual-page'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  custom_target(
    output: 'traceevt.bash',
    command: [traceevt_tool, '--bash-completion'],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  )
endif
