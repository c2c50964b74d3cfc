sources += files('key.c')
