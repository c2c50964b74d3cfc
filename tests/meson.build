cmocka = dependency('cmocka', required: false, disabler: true)

subdir('base')
subdir('history')
subdir('input')
subdir('schema')
subdir('server')
