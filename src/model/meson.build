sources += files('conflict.c', 'deadlock.c', 'diagnosis.c', 'lock.c', 'wording.c')
