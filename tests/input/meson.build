cuts = executable('test-cuts', 'test_cuts.c', dependencies: [core, cmocka])
foreach report : [
  'autoinc-copy-waits-for-row/mysql-5.7/error.log',
  'fk-comment-count/mariadb-10.11/error.log',
  'fk-comment-count/mysql-5.7/input.txt',
  'fk-korean-names/mysql-8.4/error.log',
  'row-ring-of-three/mysql-9.6/error.log',
  'table-order-odd-names/mysql-8.0/error.log',
  'too-deep-update-chain/mysql-5.7/error.log',
]
  test('every cut of ' + report, cuts, args: files('../../testdata/lab' / report))
endforeach

# Cut inside its literal, this one cannot be told from a damaged report until the rest comes.
test(
  'every pause in a statement that holds headings',
  cuts,
  args: files('../../testdata/lab/row-markers-in-literal/mysql-8.4/error.log'),
  env: {'CMOCKA_TEST_FILTER': '*two_steps*'},
)
