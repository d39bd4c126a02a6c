sources = files(
  'analysis.c',
  'table-registry.c',
  'table.c',
  'turn.c',
)
