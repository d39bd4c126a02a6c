sources = files(
  'dictionary.c',
  'draft.c',
  'formats.c',
  'json-read.c',
  'json-write.c',
  'packed.c',
  'psq.c',
  'sgf-read.c',
  'sgf-tree.c',
  'sgf-write.c',
  'variants.c',
)
