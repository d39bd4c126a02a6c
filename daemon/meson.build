# Each layer is a library that links only to those that it may use.
layers = {
  'rules': files(
    'rules/board.c', 'rules/descriptor.c', 'rules/error.c', 'rules/game.c', 'rules/notation.c',
    'rules/packed.c', 'rules/player.c', 'rules/renju.c', 'rules/rules.c', 'rules/services.c',
    'rules/text.c', 'rules/uptime.c',
  ),
  'formats': files(
    'formats/draft.c', 'formats/formats.c', 'formats/json.c', 'formats/psq.c', 'formats/sgf.c',
  ),
  'store': files(
    'store/checkpoints.c', 'store/cursor-batches.c', 'store/cursor-tables.c', 'store/files.c',
    'store/games.c', 'store/matches.c', 'store/schema.c', 'store/sql.c', 'store/store.c',
    'store/sweep.c', 'store/tally.c', 'store/visit.c', 'store/waiting.c',
  ),
  'wire': files(
    'runner/bot.c', 'runner/family.c', 'runner/wire.c',
  ),
  'referee': files(
    'runner/blame.c', 'runner/check-listener.c', 'runner/check-strategy.c', 'runner/child.c',
    'runner/debug.c', 'runner/engine-file.c', 'runner/gomocup.c', 'runner/launch.c', 'runner/now.c',
    'runner/referee.c', 'runner/sandbox.c', 'runner/seat-engine.c', 'runner/seat-process.c',
    'runner/seat-shared.c', 'runner/seat.c', 'runner/seats.c', 'runner/serve.c',
    'runner/strategy.c', 'runner/trial.c', 'runner/watchdog.c',
  ),
  'host': files(
    'host/bookmark.c', 'host/catalogue.c', 'host/checkup.c', 'host/cores.c', 'host/data-files.c',
    'host/descriptors.c', 'host/keys.c', 'host/lineup.c', 'host/link.c', 'host/listeners.c',
    'host/names.c', 'host/options.c', 'host/paths.c', 'host/plugin.c', 'host/pool.c',
    'host/reader.c', 'host/settings-groups.c', 'host/settings.c', 'host/sweeper.c', 'host/work.c',
  ),
  'tables': files(
    'tables/advice.c', 'tables/table.c', 'tables/tables.c', 'tables/turn.c',
  ),
  'matches': files(
    'matches/doubts.c', 'matches/lanes.c', 'matches/ledger.c', 'matches/match.c',
    'matches/matches.c', 'matches/merge.c', 'matches/report.c', 'matches/resume.c',
    'matches/schedule.c', 'matches/statistics.c', 'matches/trials.c',
  ),
  'bus': files(
    'bus/bus.c', 'bus/game-news.c', 'bus/game.c', 'bus/identity.c', 'bus/manager-import-match.c',
    'bus/manager-import.c', 'bus/manager-lists.c', 'bus/manager-plugins.c', 'bus/manager.c',
    'bus/match-news.c', 'bus/match.c', 'bus/order.c', 'bus/query.c',
    'bus/search.c', 'bus/waiters.c',
  ),
}

foreach layer : [
  ['rules', ['abi', 'glib', 'libm']],
  ['formats', ['rules', 'json']],
  ['store', ['rules', 'sqlite']],
  ['wire', ['rules']],
  ['referee', ['wire', 'libdl', 'seccomp', 'threads']],
  ['host', ['store', 'wire', 'gio', 'libdl']],
  ['tables', ['host']],
  ['matches', ['host']],
  ['bus', ['formats', 'tables', 'matches', 'interfaces']],
]
  uses = []
  foreach name : layer[1]
    uses += get_variable(name)
  endforeach
  folders = [config_include, include_directories('.')]
  set_variable(layer[0], declare_dependency(
    include_directories: folders,
    dependencies: uses,
    link_with: static_library(layer[0], layers[layer[0]],
      include_directories: folders, dependencies: uses, pic: false),
  ))
endforeach
