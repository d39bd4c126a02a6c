sources = files(
  'bookmark.c',
  'crash-guard.c',
  'delivery.c',
  'listener-registry.c',
  'listener-thread.c',
)
