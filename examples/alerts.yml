# Prometheus rules for the file that `deadlens collect --metrics` writes.
groups:
  - name: deadlens
    rules:
      - alert: DeadlockStorm
        expr: sum by (server, pattern, table) (rate(deadlens_deadlocks_total[5m])) > 1
        for: 5m
        annotations:
          summary: "{{ $labels.server }} has over one {{ $labels.pattern }} deadlock a second on {{ $labels.table }}"
      - alert: DeadlockCollectorStalled
        expr: time() - deadlens_last_success_timestamp_seconds > 600
        annotations:
          summary: "No deadlocks have been collected from {{ $labels.server }} for ten minutes"
      - alert: DeadlocksLost
        expr: increase(deadlens_log_gaps_total[1h]) + increase(deadlens_unreadable_total[1h]) > 0
        annotations:
          summary: "Part of the error log of {{ $labels.server }} could not be collected"
