# docs/servers.md says how to fuzz from this seed.
test(
  'option file fuzz seeds',
  executable('replay-options', 'fuzz_options.c', '../replay.c', dependencies: core),
  args: files('../../testdata/option-files/every-kind.cnf'),
)
