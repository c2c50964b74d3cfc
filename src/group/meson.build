sources += files('counts.c', 'identity.c', 'ranking.c', 'sighting.c', 'summary.c', 'timeline.c')
