sources = files(
  'importer.c',
  'work.c',
)
