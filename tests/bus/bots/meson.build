bus_tests += {
  'bots/blame': ['local'],
  'bots/bots': ['local'],
  'bots/programs': ['local'],
  'bots/machines': ['local'],
  'bots/confinement': [],
}
