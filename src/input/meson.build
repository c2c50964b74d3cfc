sources += files(
  'archive.c',
  'escapes.c',
  'exports.c',
  'folds.c',
  'interruptions.c',
  'markup.c',
  'prefixes.c',
  'rewrite.c',
  'signs.c',
  'source.c',
  'spacing.c',
  'text.c',
)
