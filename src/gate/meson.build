sources += files('baseline.c', 'gate.c')
