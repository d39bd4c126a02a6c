bus_tests += {
  'matches/doubts': ['local'],
  'matches/faults': [],
  'matches/life': [],
  'matches/merge': [],
  'matches/names': ['local'],
  'matches/requests': [],
  'matches/schedule': [],
  'matches/statistics': [],
}
