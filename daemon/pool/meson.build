sources = files(
  'cores.c',
  'link.c',
  'pool.c',
  'probe.c',
  'spawn.c',
)
