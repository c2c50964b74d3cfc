sources += files(
  'alter.c',
  'catalogue.c',
  'create.c',
  'cursor.c',
  'definition.c',
  'script.c',
  'table.c',
  'type.c',
)
