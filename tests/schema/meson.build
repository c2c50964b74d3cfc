test('sql', executable('test-sql', 'test_sql.c', dependencies: [core, cmocka]))

# tests/test_schemas.py runs this.
executable('describe-schema', 'describe.c', dependencies: core)
