sources = files(
  'descriptor.c',
  'options.c',
  'plugin-options.c',
  'settings-groups.c',
  'settings.c',
  'spec.c',
  'tuning.c',
)
