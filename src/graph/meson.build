sources += files('graph.c')
