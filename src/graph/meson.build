sources += files('graph.c', 'holds.c', 'victim.c')
