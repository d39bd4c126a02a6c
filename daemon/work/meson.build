sources = files(
  'work.c',
)
