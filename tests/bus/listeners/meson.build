bus_tests += {
  'listeners/scoreboard': [],
  'listeners/listeners': [],
}
