folders = [
  '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
  '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
]

# For programs that only drive the product, or that stand for strangers' code. A sanitizer in them
# would cost minutes, and say nothing of the product.
plain = ['b_lto=false', 'optimization=1', 'b_sanitize=none', 'b_coverage=false']
rig_args = get_option('b_sanitize').contains('address') ? ['-DPRODUCT_IS_SANITIZED'] : []

rig_needs = [abi, gio, libm, interfaces.partial_dependency(includes: true, sources: true)]
rig = declare_dependency(
  include_directories: include_directories('rig'),
  compile_args: rig_args,
  dependencies: rig_needs,
  link_with: static_library('rig',
    'rig/calls.c', 'rig/cases.c', 'rig/checks.c', 'rig/processes.c', 'rig/rig.c', 'rig/samples.c',
    'rig/values.c', interfaces_c,
    c_args: folders + rig_args, dependencies: rig_needs, override_options: plain),
)
player = declare_dependency(
  sources: files('player.c'),
  include_directories: include_directories('.'),
  compile_args: folders,
  dependencies: runner,
)

frozen = declare_dependency(include_directories: include_directories('abi/v1'))
helpers = [
  oxod, oxod_runner, oxoctl, plugins,
  executable('engine', 'plugins/engine.c', dependencies: threads, override_options: plain),
  executable('racer', 'plugins/racer.c', dependencies: [abi, libm], override_options: plain),
  executable('broker', 'broker.c', dependencies: gio, override_options: plain),
]
foreach name, recipe : {
  'rogue': ['plugins/rogue.c', abi, []],
  'stuck': ['plugins/rogue.c', abi, ['-DBLOCK_WHILE_LOADING']],
  'witness': ['plugins/witness.c', abi, []],
  'wrong-abi': ['plugins/broken.c', abi, ['-DWRONG_ABI']],
  'missing-symbol': ['plugins/broken.c', abi, ['-DMISSING_SYMBOL']],
  'no-descriptor': ['plugins/broken.c', abi, []],
  'braggart': ['plugins/braggart.c', abi, []],
  'broken-braggart': ['plugins/braggart.c', abi, ['-DBROKEN']],
  'typed': ['plugins/typed.c', [abi, gio], []],
  'odd': ['plugins/odd.c', abi, []],
  'odd-second-build': ['plugins/odd.c', abi, ['-DSECOND_BUILD']],
  'odd-wrong-undo': ['plugins/odd.c', abi, ['-DWRONG_UNDO']],
  'thinker': ['plugins/thinker.c', abi, []],
  'swapper': ['plugins/swapper.c', abi, []],
  'reader': ['plugins/reader.c', abi, []],
  'replayer': ['plugins/replayer.c', abi, []],
  'slow-listener': ['plugins/slow-listener.c', abi, []],
  'steady': ['plugins/steady.c', frozen, []],
  'frozen-bot': ['abi/frozen.c', frozen, []],
  'frozen-listener': ['abi/frozen.c', frozen, ['-DLISTENER']],
}
  helpers += shared_module(name, recipe[0], name_prefix: '', dependencies: [recipe[1], threads],
    c_args: plugin_args + recipe[2], override_options: plain)
endforeach

shared_module('glib-order', 'glib-order.c', name_prefix: '', dependencies: [glib, libdl],
  override_options: plain)

test_env = {
  # A bot's crash must be a signal, as it would be for a user.
  'ASAN_OPTIONS': 'handle_segv=0:allow_user_segv_handler=1:malloc_context_size=8',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'G_SLICE': 'always-malloc',
}

subdir('unit')
subdir('bus')

if with_board
  helpers += executable('timed-board', 'bench/timed-board.c', dependencies: board_parts)
endif
benchmark('all', executable('benchmarks',
  'bench/app.c', 'bench/core.c', 'bench/daemon.c', 'bench/engine.c', 'bench/events.c',
  'bench/faults.c', 'bench/import.c', 'bench/large.c', 'bench/main.c', 'bench/watching.c',
  dependencies: [rig, player, matches]), depends: helpers, timeout: 0)
