cmocka = dependency('cmocka', required: false, disabler: true)

subdir('base')
subdir('input')
subdir('schema')
