# Each asset becomes a list of bytes that html.c includes.
as_bytes = generator(
  find_program('sh'),
  arguments: ['-c', 'od -An -v -tu1 "$0" | sed -E "s/[0-9]+/&,/g"', '@INPUT@'],
  output: '@PLAINNAME@.inc',
  capture: true,
)
sources += as_bytes.process('assets/head.html', 'assets/page.css')
sources += files(
  'dot.c',
  'html.c',
  'markdown.c',
  'prose.c',
  'report.c',
  'ring.c',
  'story.c',
  'svg.c',
  'ticket.c',
  'view.c',
)
