# The slow suites are searches on one thread, which a sanitizer would make take minutes.
foreach name, uses : {
  'rules': [config],
  'config': [config],
  'formats': [records],
  'packed': [records],
  'evaluations': [records],
  'samples': [records],
  'protocol': [protocol],
  'store': [store],
  'queries': [store],
  'checkpoints': [store, libdl],
  'driver': [runner],
  'schedule': [matches],
  'ledger': [matches],
  'statistics': [matches],
  'ratings': [matches],
  'swiss': [matches],
  'knockout': [matches],
  'league': [matches],
  'plugin-game': [player],
  'bundled-games': [player],
  'bots': [player],
}
  test(name, executable('test-' + name, name + '.c', dependencies: uses),
    suite: name in ['bots', 'bundled-games'] ? ['unit', 'slow'] : 'unit', protocol: 'tap', depends: helpers,
    env: test_env, timeout: 300)
endforeach
