# Each folder lists its files, with their suites. To keep CI short, the `local` ones, which turn on
# processes, files and words and not on the bus, are not run again on dbus-broker; nor are the
# `slow` ones under the sanitizers.
bus_tests = {}
foreach folder : ['daemon', 'bots', 'matches', 'clients', 'listeners', 'games']
  subdir(folder)
endforeach
bus_tests += {'golden': ['local', 'slow']}

foreach file, suites : bus_tests
  name = file.replace('/', '-')
  test(name, executable('test-' + name, file + '.c', dependencies: rig, override_options: plain),
    suite: ['bus'] + suites, protocol: 'tap', depends: helpers, env: test_env, timeout: 600)
endforeach

test('strength', executable('test-strength', 'strength.c', dependencies: rig, override_options: plain),
  suite: 'strength', protocol: 'tap', depends: helpers, env: test_env, timeout: 600)

# These test the project as it is shipped, so one build of it is enough. The first takes longest.
foreach name : ['install', 'manual', 'source']
  test(name, executable('test-' + name, name + '.c', dependencies: rig, override_options: plain),
    suite: 'install', protocol: 'tap', depends: helpers, timeout: 900, priority: 1)
endforeach
