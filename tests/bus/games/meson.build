bus_tests += {
  'games/advice': [],
  'games/clocks': [],
  'games/games': [],
  'games/lists': [],
  'games/new-game': [],
  'games/seats': [],
}
