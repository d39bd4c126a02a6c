sources = files(
  'board.c',
  'game-check.c',
  'game.c',
  'line-game.c',
  'notation-moves.c',
  'notation.c',
  'renju.c',
  'rules.c',
  'services.c',
)
