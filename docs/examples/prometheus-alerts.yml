# Alerting rules for the metrics of `memstrata export --format prometheus`, measured each night.
groups:
  - name: memstrata
    rules:
      - alert: GpuMemoryFault
        expr: memstrata_health_status == 2
        annotations:
          summary: "{{ $labels.uuid }} has a fault; memstrata_health_check_status names the check"
      - alert: GpuMemoryUndecided
        expr: memstrata_health_status == 3
        annotations:
          summary: "{{ $labels.uuid }} could not be judged; run memstrata check on its result"
      # The collector serves an old file for ever, so a job that has stopped shows only here.
      - alert: GpuMemoryNotMeasured
        expr: time() - memstrata_run_start_timestamp_seconds > 2 * 86400
        annotations:
          summary: "{{ $labels.uuid }} has not been measured for two days"
