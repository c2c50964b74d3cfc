sources += files('escape.c', 'lines.c', 'phrases.c')

subdir('deadlock')
subdir('summary')
subdir('page')
subdir('gate')
subdir('waits')
