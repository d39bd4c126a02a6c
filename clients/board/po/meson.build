# To write oxod.pot again: meson compile -C build oxod-pot
i18n.gettext('oxod', preset: 'glib', args: ['--add-location=file', '--copyright-holder=The oxod project'])
