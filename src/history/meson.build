sources += files('read.c')
