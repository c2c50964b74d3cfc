sources += files(
  'arena.c',
  'buf.c',
  'error.c',
  'file.c',
  'json.c',
  'map.c',
  'regex.c',
  'str.c',
  'terminal.c',
  'time.c',
)
