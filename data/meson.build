interface_xml = files(
  'org.oxod.Oxo1.Manager.xml', 'org.oxod.Oxo1.Game.xml', 'org.oxod.Oxo1.Seat.xml',
  'org.oxod.Oxo1.Match.xml', 'org.oxod.Oxo1.Scoreboard.xml',
)
install_data(interface_xml, install_dir: datadir / 'dbus-1' / 'interfaces')

codegen = [find_program('gdbus-codegen'), '--interface-prefix=org.oxod.Oxo1.', '--c-namespace=Oxo']
interfaces_h = custom_target(input: interface_xml, output: 'oxo-interfaces.h',
  command: [codegen, '--interface-info-header', '--output', '@OUTPUT@', '@INPUT@'])
interfaces_c = custom_target(input: interface_xml, output: 'oxo-interfaces.c',
  command: [codegen, '--interface-info-body', '--output', '@OUTPUT@', '@INPUT@'])
interfaces = declare_dependency(
  sources: interfaces_h,
  include_directories: include_directories('.'),
  dependencies: gio,
  link_with: static_library('interfaces', interfaces_c, interfaces_h,
    dependencies: gio, gnu_symbol_visibility: 'hidden'),
)

configure_file(input: 'org.oxod.Oxo1.service.in', output: '@BASENAME@',
  configuration: {'bindir': bindir}, install_dir: datadir / 'dbus-1' / 'services')
configure_file(input: 'oxod.service.in', output: '@BASENAME@',
  configuration: {'bindir': bindir}, install_dir: get_option('unitdir'))

install_subdir('books', install_dir: datadir / 'oxod')
install_man('man/oxod.1', 'man/oxod.conf.5')
install_data('completions/oxoctl', install_dir: datadir / 'bash-completion' / 'completions')
install_data('completions/_oxoctl', install_dir: datadir / 'zsh' / 'site-functions')
install_data('completions/oxoctl.fish', install_dir: datadir / 'fish' / 'vendor_completions.d')

if with_board
  translations = meson.project_source_root() / 'clients/board/po'
  i18n.merge_file(type: 'desktop', po_dir: translations, output: 'org.oxod.Board.desktop',
    input: configure_file(input: 'org.oxod.Board.desktop.in', output: 'untranslated.desktop',
      configuration: {'bindir': bindir}),
    install: true, install_dir: datadir / 'applications')
  i18n.merge_file(input: 'org.oxod.Board.metainfo.xml', output: '@PLAINNAME@', po_dir: translations,
    install: true, install_dir: datadir / 'metainfo')
  install_data('org.oxod.Board.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
  install_data('org.oxod.Board.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
  schemas = gnome.compile_schemas(depend_files: 'org.oxod.Board.gschema.xml')
  gnome.post_install(glib_compile_schemas: true)
endif
