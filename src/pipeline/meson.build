sources += files('analyse.c', 'filter.c', 'redact.c')
