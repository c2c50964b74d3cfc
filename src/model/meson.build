sources += files('deadlock.c', 'diagnosis.c', 'lock.c', 'wording.c')
