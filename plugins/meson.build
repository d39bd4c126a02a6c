# A plugin sees the public headers and system libraries, and nothing of the daemon's.
threat_core = files(
  'threat/board.c', 'threat/moves.c', 'threat/patterns.c', 'threat/search.c', 'threat/weights.c',
)
plugin_parts = {
  'random': [files('random/random.c'), []],
  'greedy': [files('greedy/greedy.c'), []],
  'perfect': [
    files(
      'perfect/any.c', 'perfect/breaker.c', 'perfect/drop.c', 'perfect/perfect.c', 'perfect/table.c',
    ),
    [],
  ],
  'mcts': [files('mcts/mcts.c', 'mcts/playout.c', 'mcts/tree.c'), [libm]],
  'threat': [threat_core + files('threat/threat.c'), [threads]],
  'scoreboard': [
    files(
      'scoreboard/book.c', 'scoreboard/rankings.c', 'scoreboard/ratings.c', 'scoreboard/scoreboard.c',
    ),
    [interfaces, sqlite, libm],
  ],
  'logger': [files('logger/line.c', 'logger/logger.c'), [glib]],
  'notify': [files('notify/notify.c'), [gio]],
}

# A callback takes what the ABI gives it, needed or not.
plugin_args = ['-Wno-unused-parameter']

plugins = []
foreach name : bundled_plugins
  plugins += shared_module(name, plugin_parts[name][0],
    name_prefix: '',
    c_args: plugin_args,
    dependencies: [abi, plugin_parts[name][1]],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: plugindir,
  )
endforeach

executable('threat-tuner', threat_core, 'threat/tuner.c',
  dependencies: [abi, glib, libm], build_by_default: false)

alias_target('bundled-plugins', plugins)
