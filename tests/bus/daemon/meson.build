bus_tests += {
  'daemon/stress': [],
  'daemon/load': [],
  'daemon/storage': ['local'],
  'daemon/upsets': ['local', 'slow'],
  'daemon/daemon': [],
}
