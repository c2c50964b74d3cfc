test('sql', executable('test-sql', 'test_sql.c', dependencies: [core, cmocka]))

# tests/test_schemas.py runs this.
executable('describe-schema', 'describe.c', dependencies: core)

# docs/schemas.md says how to fuzz from these.
seeds = []
foreach name : [
  'dump.sql',
  'migrations.sql',
  'numbers.seed',
  'statements.seed',
  'texts.seed',
  'times.seed',
]
  seeds += files('../../testdata/schemas' / name)
endforeach
replay = executable('replay-schema', 'fuzz_schema.c', '../replay.c', dependencies: core)
test('schema fuzz seeds', replay, args: seeds)
