sources += files('github.c', 'json.c', 'junit.c', 'sarif.c', 'text.c', 'words.c')
