sources = files(
  'game-code.c',
  'load.c',
  'rules-lookup.c',
  'services.c',
)
