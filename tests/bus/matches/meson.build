bus_tests += {
  'matches/schedule': [],
  'matches/merge': [],
  'matches/doubts': ['local'],
}
