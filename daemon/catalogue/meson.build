sources = files(
  'catalogue.c',
  'data-files.c',
  'lineup.c',
  'names.c',
  'plugin.c',
  'self-check.c',
)
