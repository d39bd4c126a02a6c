bus_tests += {
  'clients/oxoctl': [],
  'clients/words': ['local'],
}
if with_board
  bus_tests += {'clients/board': []}
  helpers += board
endif
