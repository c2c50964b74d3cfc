sources += files('cycle.c', 'json.c', 'notes.c', 'text.c', 'tsv.c')
