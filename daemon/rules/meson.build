sources = files(
  'board.c',
  'edition.c',
  'game-check.c',
  'game.c',
  'line-game.c',
  'notation-moves.c',
  'notation.c',
  'plugin-game.c',
  'random-moves.c',
  'renju.c',
  'rules.c',
  'symmetry.c',
)
