# Each folder is a library, which links only to those that it may use. docs/architecture.md has the
# same table, and tests/layout.py holds the includes to it.
foreach folder, needs : {
  'base': ['glib', 'libm'],
  'rules': ['base', 'abi'],
  'config': ['rules'],
  'host': ['config', 'libdl'],
  'records': ['host', 'json', 'uchardet'],
  'protocol': ['records'],
  'store': ['records', 'sqlite'],
  'work': ['store'],
  'runner': ['protocol', 'seccomp', 'threads'],
  'pool': ['protocol', 'gio'],
  'catalogue': ['pool'],
  'listeners': ['catalogue', 'store'],
  'tables': ['catalogue', 'store'],
  'matches': ['catalogue', 'work'],
  'bus': ['listeners', 'tables', 'matches', 'interfaces'],
}
  subdir(folder)
  uses = []
  foreach name : needs
    uses += get_variable(name)
  endforeach
  folders = [config_include, include_directories('.')]
  set_variable(folder, declare_dependency(
    include_directories: folders,
    dependencies: uses,
    link_with: static_library(folder, sources,
      include_directories: folders, dependencies: uses, pic: false),
  ))
endforeach
