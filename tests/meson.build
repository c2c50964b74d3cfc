cmocka = dependency('cmocka', required: false, disabler: true)

subdir('base')
subdir('fuzz')
subdir('input')
subdir('schema')
