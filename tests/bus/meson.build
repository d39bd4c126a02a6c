# Those that take longest come first. To keep CI short, the `local` ones, which turn on processes,
# files and words and not on the bus, are not run again on dbus-broker; nor are the `slow` ones
# under the sanitizers.
bus_tests = {
  'blame': ['local'],
  'stress': [],
  'load': [],
  'oxoctl': [],
  'bots': ['local'],
  'matches': [],
  'merge': [],
  'storage': ['local'],
  'scoreboard': [],
  'listeners': [],
  'upsets': ['local', 'slow'],
  'games': [],
  'daemon': [],
  'programs': ['local'],
  'machines': ['local'],
  'confinement': [],
  'reports': ['local'],
  'golden': ['local', 'slow'],
  'words': ['local'],
}
if with_board
  bus_tests += {'board': []}
  helpers += board
endif
foreach name, suites : bus_tests
  test(name, executable('test-' + name, name + '.c', dependencies: rig, override_options: plain),
    suite: ['bus'] + suites, protocol: 'tap', depends: helpers, env: test_env, timeout: 600)
endforeach

test('strength', executable('test-strength', 'strength.c', dependencies: rig, override_options: plain),
  suite: 'strength', protocol: 'tap', depends: helpers, env: test_env, timeout: 600)

test('install', executable('test-install', 'install.c', dependencies: rig, override_options: plain),
  suite: 'install', protocol: 'tap', depends: helpers, timeout: 900, priority: 1)
