bus_tests += {
  'listeners/delivery': [],
  'listeners/logger': [],
  'listeners/notify': [],
  'listeners/scoreboard': [],
  'listeners/scoreboard-file': [],
  'listeners/settings': [],
}
