oxoctl_sources = files(
  'oxoctl/bus.c', 'oxoctl/commands.c', 'oxoctl/complete.c', 'oxoctl/files.c', 'oxoctl/flags.c',
  'oxoctl/main.c', 'oxoctl/players.c', 'oxoctl/print.c', 'oxoctl/private.c', 'oxoctl/programs.c',
  'oxoctl/progress.c', 'oxoctl/report-csv.c', 'oxoctl/report-html.c', 'oxoctl/report-text.c',
  'oxoctl/report.c', 'oxoctl/screen.c', 'oxoctl/shard-read.c', 'oxoctl/shard.c',
  'oxoctl/verb-debug.c', 'oxoctl/verb-doctor.c', 'oxoctl/verb-export.c', 'oxoctl/verb-import.c',
  'oxoctl/verb-match.c', 'oxoctl/verb-merge.c', 'oxoctl/verb-new.c', 'oxoctl/verb-play.c',
  'oxoctl/verb-plugin.c', 'oxoctl/verb-plugins.c', 'oxoctl/verb-prune.c', 'oxoctl/verb-replay.c',
  'oxoctl/verb-report.c', 'oxoctl/verb-scores.c', 'oxoctl/verb-watch.c', 'oxoctl/verbs-analysis.c',
  'oxoctl/verbs-control.c', 'oxoctl/verbs-game.c', 'oxoctl/verbs-list.c', 'oxoctl/view.c',
)
oxoctl_sources += gnome.compile_resources('oxoctl-resources', 'oxoctl/oxoctl.gresource.xml',
  source_dir: ['oxoctl', '../data'])

if with_board
  board_sources = [
    files('board/dialogs.c', 'board/grid.c', 'board/main.c', 'board/session.c'),
    gnome.compile_resources('board-resources', 'board/board.gresource.xml',
      source_dir: ['board', '../data']),
    gnome.gdbus_codegen('oxo-proxies', sources: interface_xml,
      interface_prefix: 'org.oxod.Oxo1.', namespace: 'Oxo', autocleanup: 'all'),
  ]
endif
