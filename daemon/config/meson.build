sources = files(
  'descriptor.c',
  'options.c',
  'settings-groups.c',
  'settings.c',
  'spec.c',
)
