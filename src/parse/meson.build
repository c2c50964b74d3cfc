sources += files(
  'body.c',
  'client.c',
  'draft.c',
  'fields.c',
  'grammar.c',
  'heading.c',
  'headless.c',
  'lock.c',
  'member.c',
  'parser.c',
  'report.c',
  'statement.c',
)
