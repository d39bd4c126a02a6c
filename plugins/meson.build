# A plugin sees the public headers and system libraries, and nothing of the daemon's.
threat_core = files(
  'bots/threat/accumulator.c',
  'bots/threat/board.c',
  'bots/threat/fours.c',
  'bots/threat/layers-avx2.c',
  'bots/threat/layers-portable.c',
  'bots/threat/moves.c',
  'bots/threat/network.c',
  'bots/threat/patterns.c',
  'bots/threat/search.c',
  'bots/threat/weights.c',
)
plugin_parts = {
  'random': [files('bots/random/random.c'), []],
  'greedy': [files('bots/greedy/greedy.c'), []],
  'perfect': [
    files(
      'bots/perfect/any.c',
      'bots/perfect/breaker.c',
      'bots/perfect/drop.c',
      'bots/perfect/geometry.c',
      'bots/perfect/hosted.c',
      'bots/perfect/perfect.c',
      'bots/perfect/table.c',
    ),
    [],
  ],
  'mcts': [files('bots/mcts/mcts.c', 'bots/mcts/playout.c', 'bots/mcts/tree.c'), [libm]],
  'threat': [threat_core + files('bots/threat/swap.c', 'bots/threat/threat.c'), [libm, threads]],
  'scoreboard': [
    files(
      'listeners/scoreboard/book.c',
      'listeners/scoreboard/database.c',
      'listeners/scoreboard/rankings.c',
      'listeners/scoreboard/ratings.c',
      'listeners/scoreboard/scoreboard.c',
    ),
    [interfaces, sqlite, libm],
  ],
  'logger': [files('listeners/logger/line.c', 'listeners/logger/logger.c'), [glib]],
  'notify': [files('listeners/notify/notify.c'), [gio]],
}

foreach name : bundled_games
  plugin_parts += {name: [files('games' / name / name + '.c'), []]}
endforeach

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

executable('threat-tuner', threat_core, 'bots/threat/tuner.c',
  dependencies: [abi, glib, libm], build_by_default: false)

# These two are for the recipes in docs/bots.md. They are never installed, so the trainer is built
# for this processor alone.
executable('threat-trainer', threat_core,
  'bots/threat/training/model.c', 'bots/threat/training/samples.c',
  'bots/threat/training/trainer.c',
  c_args: cc.get_supported_arguments('-march=native', '-ffast-math'),
  link_args: '-ffast-math',
  dependencies: [abi, glib, libm],
  build_by_default: get_option('tests'),
)
shared_module('threat-tunable', plugin_parts['threat'][0],
  name_prefix: '',
  c_args: plugin_args + ['-DTHREAT_TUNABLE'],
  dependencies: [abi, plugin_parts['threat'][1]],
  gnu_symbol_visibility: 'hidden',
  build_by_default: false,
)

alias_target('bundled-plugins', plugins)
