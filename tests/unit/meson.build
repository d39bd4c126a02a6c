# The slow suite is searches on one thread, which a sanitizer would make take minutes.
foreach name, uses : {
  'rules': [config],
  'config': [config],
  'statistics': [matches],
  'formats': [records],
  'ledger': [matches],
  'checkpoints': [store, libdl],
  'driver': [runner],
  'bots': [player],
}
  test(name, executable('test-' + name, name + '.c', dependencies: uses),
    suite: name == 'bots' ? ['unit', 'slow'] : 'unit', protocol: 'tap', depends: plugins, env: test_env, timeout: 300)
endforeach
