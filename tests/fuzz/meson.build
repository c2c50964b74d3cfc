# Each target replays its seeds as a test. With -Dfuzz=true that test is the fuzzer: see scripts/fuzz.
seeds = {
  'history': ['history'],
  'input': ['fuzz', 'field', 'lab/fk-korean-names', 'lab/table-order-odd-names'],
  'options': ['option-files'],
  'schema': ['schemas'],
}

fuzzing = get_option('fuzz')
foreach target, folders : seeds
  arguments = fuzzing ? [meson.project_build_root() / 'corpus' / target] : []
  foreach folder : folders
    arguments += meson.project_source_root() / 'testdata' / folder
  endforeach
  program = executable(
    'fuzz-' + target,
    [target + '.c', fuzzing ? [] : 'replay.c'],
    dependencies: core,
    link_args: fuzzing ? '-fsanitize=fuzzer' : [],
  )
  test('fuzz-' + target, program, args: arguments)
endforeach
