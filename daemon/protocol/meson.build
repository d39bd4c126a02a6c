sources = files(
  'bot.c',
  'wire.c',
)
