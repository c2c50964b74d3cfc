sources += files(
  'activity.c',
  'catalog.c',
  'connection.c',
  'earlier.c',
  'library.c',
  'option_file.c',
  'option_line.c',
  'settings.c',
  'span.c',
  'status.c',
)
