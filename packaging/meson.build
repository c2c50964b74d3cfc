install_man('../man/deadlens.1')

# The binary writes these from its own tables of options.
completions = {
  'bash': ['deadlens', 'bash-completion/completions'],
  'zsh': ['_deadlens', 'zsh/site-functions'],
  'fish': ['deadlens.fish', 'fish/vendor_completions.d'],
}
if meson.can_run_host_binaries()
  foreach shell, place : completions
    custom_target(
      shell + '-completion',
      command: [deadlens, '--completion', shell],
      capture: true,
      output: place[0],
      install: true,
      install_dir: get_option('datadir') / place[1],
    )
  endforeach
endif

install_subdir('../examples', install_dir: get_option('datadir') / 'doc/deadlens')
