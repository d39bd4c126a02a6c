bus_tests += {
  'matches/matches': [],
  'matches/merge': [],
  'matches/reports': ['local'],
}
