sources = files(
  'board.c',
  'game.c',
  'notation.c',
  'renju.c',
  'rules.c',
  'services.c',
)
