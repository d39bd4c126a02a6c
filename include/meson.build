abi = declare_dependency(include_directories: include_directories('.'))
abi_headers = files('oxo/game.h', 'oxo/listener.h', 'oxo/plugin.h', 'oxo/rules.h', 'oxo/strategy.h')
install_headers(abi_headers, subdir: 'oxod/oxo')

import('pkgconfig').generate(
  name: 'oxo-plugin',
  description: 'Headers for oxod\'s bots, listeners and games',
  subdirs: 'oxod',
  variables: {'plugindir': '${prefix}' / get_option('libdir') / 'oxod' / 'plugins'},
  install_dir: datadir / 'pkgconfig',
)

# For `./dev shell`. Meson's own has no flags, since there is no library.
configure_file(input: 'oxo-plugin-uninstalled.pc.in', output: '@BASENAME@',
  configuration: {'version': meson.project_version(), 'folder': meson.current_source_dir()})
