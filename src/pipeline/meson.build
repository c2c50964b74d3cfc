sources += files('analyse.c', 'filter.c', 'pieces.c', 'redact.c', 'stream.c')
