sources = files(
  'best.c',
  'catalogue.c',
  'data-files.c',
  'game-files.c',
  'inspections.c',
  'lineup-resolve.c',
  'lineup.c',
  'names.c',
  'plugin.c',
  'resolver.c',
  'self-check.c',
  'suitability.c',
)
