sources = files(
  'draft.c',
  'formats.c',
  'json.c',
  'packed.c',
  'psq.c',
  'sgf.c',
)
