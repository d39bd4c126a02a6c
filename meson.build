project('oxod', 'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=3', 'debug=true', 'b_lto=true'],
)

cc = meson.get_compiler('c')
fs = import('fs')
i18n = import('i18n')
gnome = import('gnome')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="oxod"',
  '-DG_LOG_USE_STRUCTURED',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wformat=2', '-Wmissing-prototypes', '-Wpointer-arith', '-Wredundant-decls', '-Wshadow',
    '-Wstrict-prototypes', '-Wundef', '-Wvla', '-Wwrite-strings',
    '-Wno-missing-field-initializers', # the rest of a struct is zero on purpose
  ),
  language: 'c',
)

# On x86, GCC clears and copies small structs with `rep stos` and `rep movs`, which are slow to
# start. The C library's functions save the quickest matches a tenth of their time.
if get_option('optimization') in ['2', '3']
  add_project_arguments(cc.get_supported_arguments('-mstringop-strategy=libcall'), language: 'c')
endif

if cc.get_define('__SIZEOF_INT128__') == ''
  error('oxod needs a 64-bit processor: its solver keeps a board in a 128-bit integer')
endif
if not cc.has_function('sigabbrev_np', prefix: '#include <string.h>', args: '-D_GNU_SOURCE')
  error('oxod needs the GNU C library, 2.32 or later')
endif

glib = dependency('glib-2.0', version: '>= 2.74')
gio = dependency('gio-unix-2.0', version: '>= 2.74')
json = dependency('json-glib-1.0', version: '>= 1.6')
sqlite = dependency('sqlite3', version: '>= 3.35')
uchardet = dependency('uchardet')
seccomp = dependency('libseccomp')
ncurses = dependency('ncursesw')
adwaita = dependency('libadwaita-1', version: '>= 1.2', required: get_option('board'))
with_board = adwaita.found()
libdl = dependency('dl')
threads = dependency('threads')
libm = cc.find_library('m', required: false)

prefix = get_option('prefix')
bindir = prefix / get_option('bindir')
libexecdir = prefix / get_option('libexecdir')
datadir = prefix / get_option('datadir')
plugindir = prefix / get_option('libdir') / 'oxod' / 'plugins'

bundled_games = ['ultimate', 'qubic', 'vanishing', 'connect6', 'reversi']
bundled_plugins = ['random', 'greedy', 'perfect', 'mcts', 'threat', 'scoreboard', 'logger', 'notify']
bundled_plugins += bundled_games

constants = configuration_data()
constants.set_quoted('OXO_VERSION', meson.project_version())
constants.set_quoted('OXO_BIN_DIR', bindir)
constants.set_quoted('OXO_LIBEXEC_DIR', libexecdir)
constants.set_quoted('OXO_INCLUDE_DIR', prefix / get_option('includedir') / 'oxod')
constants.set_quoted('OXO_DATA_DIR', datadir)
constants.set_quoted('OXO_LOCALE_DIR', prefix / get_option('localedir'))
constants.set_quoted('OXO_PLUGIN_DIR', plugindir)
constants.set('OXO_BUNDLED_PLUGINS', '"' + '.so", "'.join(bundled_plugins) + '.so"')
configure_file(output: 'config.h', configuration: constants)
config_include = include_directories('.')

subdir('include')
subdir('data')
subdir('daemon')
subdir('plugins')
subdir('clients')

# The programs are built side by side, where each finds the others before they are installed.
oxod = executable('oxod', 'daemon/main.c', dependencies: bus, install: true)
oxod_runner = executable('oxod-runner', 'daemon/runner/main.c',
  dependencies: runner, install: true, install_dir: libexecdir)
oxoctl = executable('oxoctl', oxoctl_sources, include_directories: clients_include,
  dependencies: [gio, json, libm, ncurses], install: true)
if with_board
  board = executable('oxo-board', 'clients/board/main.c', dependencies: board_parts, install: true)
endif

custom_target(input: 'data/man/oxoctl.1.in', output: 'oxoctl.1', capture: true,
  command: [find_program('data/manual.py'), 'man', oxoctl, '@INPUT@'],
  install: true, install_dir: get_option('mandir') / 'man1')
install_subdir('docs', install_dir: datadir / 'doc' / 'oxod', strip_directory: true)
install_subdir('clients/examples', install_dir: datadir / 'doc' / 'oxod')

if get_option('tests')
  subdir('tests')
endif
