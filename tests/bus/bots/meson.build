bus_tests += {
  'bots/blame': ['local'],
  'bots/confinement': [],
  'bots/debug': [],
  'bots/engines': ['local'],
  'bots/environment': ['local'],
  'bots/leftovers': ['local'],
  'bots/machines': ['local'],
  'bots/misdeeds': ['local'],
  'bots/plugin-files': ['local'],
  'bots/programs': ['local'],
  'bots/sandbox': ['local'],
  'bots/untrusted': [],
}
