sources = files(
  'bookmark.c',
  'crash-guard.c',
  'delivery.c',
  'folder-watch.c',
  'listener-registry.c',
  'listener-thread.c',
)
