sources = files(
  'bot.c',
  'fault.c',
  'frame.c',
  'inbox.c',
  'job.c',
  'messages.c',
  'window.c',
)
