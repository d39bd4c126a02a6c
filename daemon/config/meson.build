sources = files(
  'descriptor.c',
  'option-files.c',
  'options.c',
  'plugin-options.c',
  'settings-groups.c',
  'settings.c',
  'spec.c',
  'tuning.c',
)
