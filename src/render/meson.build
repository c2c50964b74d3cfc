sources += files('escape.c', 'lines.c')

subdir('deadlock')
subdir('summary')
subdir('page')
subdir('gate')
subdir('waits')
