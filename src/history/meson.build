sources += files('members.c', 'read.c', 'restore.c', 'write.c')
