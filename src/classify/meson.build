sources += files('classify.c')
