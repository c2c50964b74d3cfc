sources += files('schema.c')
