sources += files('charset.c', 'guess.c', 'key.c', 'number.c', 'row.c', 'temporal.c', 'value.c')
