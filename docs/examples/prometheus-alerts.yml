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
        expr: abs(time() - memstrata_run_start_timestamp_seconds) > 2 * 86400
        annotations:
          summary: "{{ $labels.uuid }} has not been measured for two days, or its host's clock is wrong"
      # A GPU that has fallen off the bus leaves no result. This remembers it for 30 days, or as long
      # as Prometheus keeps its data. If you know your hosts, write `memstrata_host_gpus < 8`.
      - alert: GpuVanished
        expr: memstrata_host_gpus < max_over_time(memstrata_host_gpus[30d])
        annotations:
          summary: "{{ $labels.host }} lists only {{ $value }} GPUs, fewer than it did"
