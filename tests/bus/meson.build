# Each file, with its suites. `./dev test` runs them all, and the suites keep the reruns short:
#
#   local  turns on processes, files and words, not on the bus: it is not run on dbus-broker
#   slow   would take minutes under a sanitizer: it is not run so, nor on Debian's current release
#   long   plays many games: it is not run on that release, and CI leaves it out of `./dev sanitize`
#
# The folders that take longest come first.
bus_tests = {
  'bots/blame': ['local', 'long'],
  'bots/confinement': [],
  'bots/data': ['local'],
  'bots/debug': ['local'],
  'bots/engines': ['local'],
  'bots/environment': ['local'],
  'bots/evaluations': ['local'],
  'bots/leftovers': ['local'],
  'bots/machines': ['local'],
  'bots/misdeeds': ['local'],
  'bots/option-files': ['local'],
  'bots/other-games': ['local'],
  'bots/plugin-files': ['local'],
  'bots/programs': ['local'],
  'bots/sandbox': ['local'],
  'bots/untrusted': [],
  'daemon/daemon': [],
  'daemon/large': ['long'],
  'daemon/limits': ['long'],
  'daemon/load': ['long'],
  'daemon/opening': ['local'],
  'daemon/storage': ['local'],
  'daemon/stress': ['slow'],
  'daemon/upsets': ['local', 'slow'],
  'matches/adjudication': ['local', 'long'],
  'matches/doubts': ['local'],
  'matches/efforts': ['local'],
  'matches/entrants': ['long'],
  'matches/events': ['local', 'slow'],
  'matches/extend': ['local', 'long'],
  'matches/faults': ['local'],
  'matches/league': ['local', 'long'],
  'matches/life': [],
  'matches/live': [],
  'matches/merge': ['long'],
  'matches/names': ['local'],
  'matches/ratings': ['local', 'long'],
  'matches/requests': [],
  'matches/schedule': [],
  'matches/statistics': ['local'],
  'matches/swap': ['local', 'long'],
  'matches/tune': ['local', 'long'],
  'clients/events': ['local'],
  'clients/feedback': ['local'],
  'clients/files': ['local'],
  'clients/following': [],
  'clients/games': [],
  'clients/import': [],
  'clients/improving': ['local', 'long'],
  'clients/joining': ['local'],
  'clients/plugin-games': ['local'],
  'clients/plugins': ['local'],
  'clients/reports': ['long'],
  'clients/restart': ['local'],
  'clients/set-up': ['local'],
  'clients/terminal': [],
  'clients/usage': [],
  'clients/words': ['local'],
  'listeners/delivery': [],
  'listeners/logger': ['local'],
  'listeners/notify': [],
  'listeners/replacing': ['local'],
  'listeners/scoreboard': [],
  'listeners/scoreboard-file': ['local'],
  'listeners/settings': ['local'],
  'games/analysis': [],
  'games/clocks': [],
  'games/games': [],
  'games/lists': [],
  'games/new-game': [],
  'games/plugin-builds': ['local'],
  'games/plugin-games': [],
  'games/seats': [],
  'golden': ['local', 'slow'],
}
if with_board
  helpers += board
endif

foreach file, suites : bus_tests
  name = file.replace('/', '-')
  test(name, executable('test-' + name, file + '.c', dependencies: rig, override_options: plain),
    suite: ['bus'] + suites, protocol: 'tap', depends: helpers, env: test_env, timeout: 600)
endforeach

# Each of these is a suite of its own, which is run in the ordinary build alone.
foreach name : ['manual', 'packages', 'source', 'strength']
  test(name, executable('test-' + name, name + '.c', dependencies: rig, override_options: plain),
    suite: name, protocol: 'tap', depends: helpers, timeout: 900, priority: 1)
endforeach
test('page',
  executable('test-page', 'page/browser.c', 'page/page.c', dependencies: [rig, json],
    override_options: plain),
  suite: 'browser', protocol: 'tap', depends: helpers, timeout: 600)

if with_board
  foreach file : ['playing', 'people', 'reviewing']
    name = 'board-' + file
    test(name,
      executable('test-' + name, 'board' / file + '.c', 'board/screen.c', dependencies: rig,
        override_options: plain),
      suite: 'app', protocol: 'tap', depends: helpers, env: test_env, timeout: 600)
  endforeach
endif
