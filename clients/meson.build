# Includes are written from this folder.
clients_include = include_directories('.')

common_sources = files(
  'common/bot.c',
  'common/cell.c',
  'common/dict.c',
  'common/object-path.c',
  'common/text.c',
)

oxoctl_sources = files(
  'oxoctl/bus.c',
  'oxoctl/complete.c',
  'oxoctl/files.c',
  'oxoctl/flags.c',
  'oxoctl/main.c',
  'oxoctl/players.c',
  'oxoctl/private.c',
  'oxoctl/program.c',
  'oxoctl/shard-write.c',
  'oxoctl/shard.c',
  'oxoctl/typed-bot.c',
  'oxoctl/view.c',
  'oxoctl/report/report-csv.c',
  'oxoctl/report/report-html.c',
  'oxoctl/report/report-text.c',
  'oxoctl/report/report.c',
  'oxoctl/ui/print.c',
  'oxoctl/ui/progress.c',
  'oxoctl/ui/screen.c',
  'oxoctl/verbs/analysis.c',
  'oxoctl/verbs/debug.c',
  'oxoctl/verbs/doctor.c',
  'oxoctl/verbs/export.c',
  'oxoctl/verbs/game-actions.c',
  'oxoctl/verbs/import.c',
  'oxoctl/verbs/lists.c',
  'oxoctl/verbs/match-actions.c',
  'oxoctl/verbs/match.c',
  'oxoctl/verbs/merge.c',
  'oxoctl/verbs/new.c',
  'oxoctl/verbs/play.c',
  'oxoctl/verbs/plugin.c',
  'oxoctl/verbs/plugins.c',
  'oxoctl/verbs/prune.c',
  'oxoctl/verbs/replay.c',
  'oxoctl/verbs/report.c',
  'oxoctl/verbs/scores.c',
  'oxoctl/verbs/watch.c',
)
oxoctl_sources += gnome.compile_resources('oxoctl-resources', 'oxoctl/oxoctl.gresource.xml',
  source_dir: ['oxoctl', '../data'])

if with_board
  board_sources = common_sources + files(
    'board/dialogs.c',
    'board/grid.c',
    'board/main.c',
    'board/session.c',
  )
  board_sources += gnome.compile_resources('board-resources', 'board/board.gresource.xml',
    source_dir: ['board', '../data'])
  board_sources += gnome.gdbus_codegen('oxo-proxies', sources: interface_xml,
    interface_prefix: 'org.oxod.Oxo1.', namespace: 'Oxo', autocleanup: 'all')
endif
