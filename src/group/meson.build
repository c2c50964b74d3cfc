sources += files('identity.c')
