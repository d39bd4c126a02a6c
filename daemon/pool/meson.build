sources = files(
  'cores.c',
  'link.c',
  'pool.c',
)
