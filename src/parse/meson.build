sources += files(
  'client.c',
  'draft.c',
  'fields.c',
  'grammar.c',
  'headless.c',
  'lock.c',
  'member.c',
  'report.c',
  'statement.c',
)
