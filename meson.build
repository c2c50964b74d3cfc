project(
  'deadlens',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'b_lto=true'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', # memmem, memrchr, timegm, getopt_long
  '-DDL_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wshadow', # a shadowed name is usually the wrong one
    '-Wvla', # sizes come from untrusted input
    '-Wformat-security', # input must never be a format
    '-Wmissing-prototypes', # whatever no header names is static
    '-Wno-missing-field-initializers', # tables rely on the rest being zero
    '-fno-plt', # a deadlock takes hundreds of short calls into the C library
    '-fno-tree-slp-vectorize', # loading a pointer and a size as one vector stalls on their stores
    '-mstringop-strategy=libcall', # rep stos is slow for structs of a few hundred bytes
  ),
  language: 'c',
)

libraries = [
  dependency('mysqlclient'),
  dependency('libpcre2-8'),
  dependency('libcjson'),
  dependency('libxxhash'),
  dependency('zlib'),
  dependency('libzstd'),
  dependency('threads'),
  cc.find_library('unistring'),
  cc.find_library('m'),
]
headers = include_directories('include')

sources = []
subdir('src/base')
subdir('src/model')
subdir('src/sql')
subdir('src/schema')
subdir('src/parse')
subdir('src/input')
subdir('src/graph')
subdir('src/decode')
subdir('src/classify')
subdir('src/group')
subdir('src/history')
subdir('src/pipeline')
subdir('src/gate')
subdir('src/render')
subdir('src/server')
subdir('src/collect')

core = declare_dependency(
  link_with: static_library(
    'deadlens',
    sources,
    include_directories: headers,
    dependencies: libraries,
  ),
  include_directories: headers,
  dependencies: libraries,
)

subdir('src/cli')
deadlens = executable('deadlens', cli_sources, dependencies: core, install: true)

install_subdir('json-schema', install_dir: get_option('datadir') / 'deadlens')
subdir('packaging')
subdir('tests')
