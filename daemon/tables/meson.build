sources = files(
  'action.c',
  'analysis.c',
  'table-registry.c',
  'table.c',
  'turn.c',
)
