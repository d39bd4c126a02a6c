oxoctl_sources = files(
  'oxoctl/bus.c', 'oxoctl/complete.c', 'oxoctl/files.c', 'oxoctl/flags.c', 'oxoctl/main.c',
  'oxoctl/players.c', 'oxoctl/print.c', 'oxoctl/private.c', 'oxoctl/programs.c',
  'oxoctl/progress.c', 'oxoctl/report-html.c', 'oxoctl/report.c', 'oxoctl/screen.c',
  'oxoctl/verb-debug.c', 'oxoctl/verb-doctor.c', 'oxoctl/verb-export.c', 'oxoctl/verb-import.c',
  'oxoctl/verb-match.c', 'oxoctl/verb-merge.c', 'oxoctl/verb-new.c', 'oxoctl/verb-play.c',
  'oxoctl/verb-plugin.c', 'oxoctl/verb-plugins.c', 'oxoctl/verb-prune.c', 'oxoctl/verb-replay.c',
  'oxoctl/verb-report.c', 'oxoctl/verb-scores.c', 'oxoctl/verb-watch.c',
  'oxoctl/verbs-analysis.c', 'oxoctl/verbs-control.c', 'oxoctl/verbs-game.c',
  'oxoctl/verbs-list.c', 'oxoctl/view.c',
)
oxoctl_sources += gnome.compile_resources('oxoctl-resources', 'oxoctl/oxoctl.gresource.xml',
  source_dir: ['oxoctl', '../data'])
