sources = files(
  'call-guard.c',
  'error.c',
  'fatal-signals.c',
  'file.c',
  'keys.c',
  'paths.c',
  'process-tree.c',
  'spare-fds.c',
  'text-parse.c',
  'text.c',
  'uptime.c',
  'workers.c',
)
