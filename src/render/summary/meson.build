sources += files('csv.c', 'facts.c', 'html.c', 'json.c', 'markdown.c', 'text.c')
