sources = files(
  'dispatcher.c',
  'doubts.c',
  'ledger.c',
  'match-registry.c',
  'match.c',
  'merge.c',
  'preflight.c',
  'report.c',
  'resume.c',
  'schedules/schedule.c',
  'statistics/statistics.c',
)
