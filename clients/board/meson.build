# All of the app but main(), which a benchmark has too. Naming the oldest GTK and libadwaita that it
# runs on keeps newer ones from warning of what they have deprecated.
board_args = [
  '-DGETTEXT_PACKAGE="oxod"',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
]
sources = common_sources + files(
  'application.c',
  'dialogs/new-game.c',
  'dialogs/new-match.c',
  'dialogs/preferences.c',
  'drawing/board-input.c',
  'drawing/board-view.c',
  'drawing/paint.c',
  'drawing/plot.c',
  'drawing/ruler.c',
  'drawing/scene.c',
  'drawing/tiles.c',
  'files/file-job.c',
  'files/opening.c',
  'files/saving.c',
  'model/calls.c',
  'model/rights.c',
  'model/session.c',
  'model/settings.c',
  'model/starter.c',
  'model/words.c',
  'pages/game-actions.c',
  'pages/game-page.c',
  'pages/list-page.c',
  'pages/match-page.c',
  'pages/scores-page.c',
  'parts/chat.c',
  'parts/live-boards.c',
  'parts/move-list.c',
  'parts/player-label.c',
  'parts/rows.c',
  'parts/rules-chooser.c',
  'parts/tell.c',
  'window.c',
)
sources += gnome.compile_resources('board-resources', 'board.gresource.xml',
  source_dir: ['.', '../../data'])

board_needs = [adwaita, gio, libm]
board_includes = [clients_include, config_include]
board_parts = declare_dependency(
  sources: schemas,
  compile_args: board_args,
  include_directories: board_includes,
  dependencies: board_needs,
  link_whole: static_library('board', sources,
    c_args: board_args, include_directories: board_includes, dependencies: board_needs),
)

subdir('po')
