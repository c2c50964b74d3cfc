sources += files('cycle.c', 'json.c', 'text.c', 'tsv.c')
