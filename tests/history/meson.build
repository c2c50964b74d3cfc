# To fuzz, link fuzz.c and a sanitized libdeadlens.a with clang -fsanitize=fuzzer, and seed it
# with testdata/history.
test(
  'history fuzz seeds',
  executable('replay-history', 'fuzz.c', '../replay.c', dependencies: core),
  args: files('../../testdata/history/version-1.json', '../../testdata/history/version-1.jsonl'),
)
