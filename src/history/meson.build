sources += files('members.c', 'read.c', 'write.c')
