sources += files('escape.c', 'explain.c', 'lines.c', 'phrases.c')

subdir('deadlock')
subdir('summary')
subdir('page')
subdir('gate')
subdir('waits')
