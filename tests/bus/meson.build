# Each file, with its suites. To keep CI short, the `local` ones, which turn on processes, files and
# words and not on the bus, are not run again on dbus-broker; nor are the `slow` ones under the
# sanitizers, or on Debian's current release. The folders that take longest come first.
bus_tests = {
  'bots/blame': ['local'],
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
  'daemon/large': [],
  'daemon/limits': [],
  'daemon/load': [],
  'daemon/opening': ['local'],
  'daemon/storage': ['local'],
  'daemon/stress': ['slow'],
  'daemon/upsets': ['local', 'slow'],
  'matches/adjudication': ['local'],
  'matches/doubts': ['local'],
  'matches/efforts': ['local'],
  'matches/entrants': [],
  'matches/events': ['local', 'slow'],
  'matches/extend': ['local'],
  'matches/faults': ['local'],
  'matches/league': ['local'],
  'matches/life': [],
  'matches/live': [],
  'matches/merge': [],
  'matches/names': ['local'],
  'matches/ratings': ['local'],
  'matches/requests': [],
  'matches/schedule': [],
  'matches/statistics': ['local'],
  'matches/swap': ['local'],
  'matches/tune': ['local'],
  'clients/events': ['local'],
  'clients/feedback': ['local'],
  'clients/files': ['local'],
  'clients/following': [],
  'clients/games': [],
  'clients/import': [],
  'clients/improving': ['local'],
  'clients/joining': ['local'],
  'clients/plugin-games': ['local'],
  'clients/plugins': ['local'],
  'clients/reports': [],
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
