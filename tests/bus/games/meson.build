bus_tests += {
  'games/games': [],
}
