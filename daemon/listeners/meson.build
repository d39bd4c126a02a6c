sources = files(
  'bookmark.c',
  'listener-registry.c',
  'listener-thread.c',
)
