test('time', executable('test-time', 'test_time.c', dependencies: [core, cmocka]))
