bus_tests += {
  'clients/games': [],
  'clients/words': ['local'],
}
if with_board
  bus_tests += {'clients/board': []}
  helpers += board
endif
