sources += files('lexer.c', 'normalise.c', 'quote.c', 'redact.c')
