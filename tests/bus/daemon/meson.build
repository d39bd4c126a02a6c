bus_tests += {
  'daemon/stress': [],
  'daemon/load': [],
  'daemon/limits': [],
  'daemon/large': [],
  'daemon/storage': ['local'],
  'daemon/upsets': ['local', 'slow'],
  'daemon/daemon': [],
  'daemon/opening': [],
}
