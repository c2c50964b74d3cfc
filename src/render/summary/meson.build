sources += files('csv.c', 'facts.c', 'json.c', 'text.c')
