bus_tests += {
  'clients/files': [],
  'clients/following': [],
  'clients/games': [],
  'clients/plugins': [],
  'clients/reports': [],
  'clients/terminal': [],
  'clients/usage': [],
  'clients/words': ['local'],
}
if with_board
  bus_tests += {'clients/board': []}
  helpers += board
endif
