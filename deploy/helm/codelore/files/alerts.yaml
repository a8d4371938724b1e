# A Prometheus rule file. It expects the scrape job "codelore"; the chart puts in its own job's name.
groups:
  - name: codelore
    rules:
      - alert: CodeloreDown
        expr: absent(codelore_ready{job="codelore"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Codelore process is ready.
          description: Read /readyz and the log of each process.
      - alert: CodeloreProcessNotReady
        expr: up{job="codelore"} == 0 or codelore_ready{job="codelore"} == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not ready."
          description: Its /readyz gives the reason. A pod with an empty volume may still be loading.
      - alert: CodelorePeerUnreachable
        expr: codelore_peer_up{job="codelore"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach {{ $labels.peer }}."
          description: Check that service, the network policies, and the inner secret or certificate.
      - alert: CodeloreCallsFailing
        expr: |
          sum by (job) (rate(codelore_gateway_calls_total{job="codelore", code=~"UNKNOWN|INTERNAL|UNAVAILABLE|DATA_LOSS|DEADLINE_EXCEEDED"}[5m]))
            / sum by (job) (rate(codelore_gateway_calls_total{job="codelore"}[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls fail."
          description: Follow a failed call's request_id through the logs.
      - alert: CodeloreOverloaded
        expr: |
          sum by (job) (rate(codelore_http_requests_total{job="codelore", server="front", code="503"}[5m]))
            / sum by (job) (rate(codelore_http_requests_total{job="codelore", server="front"}[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of HTTP requests get 503."
          description: If every service is up, add front doors or cores, or raise --max-calls.
      - alert: CodeloreCallsRefused
        expr: |
          sum by (job) (rate(codelore_gateway_calls_total{job="codelore", code="RESOURCE_EXHAUSTED"}[5m]))
            / sum by (job) (rate(codelore_gateway_calls_total{job="codelore"}[5m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls are past a limit."
          description: One caller is over its rate, or the server needs more capacity.
      - alert: CodeloreAnswersSlow
        expr: histogram_quantile(0.95, sum by (job, le) (rate(codelore_tool_seconds_bucket{job="codelore"}[10m]))) > 2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "One answer in twenty takes over {{ $value | humanizeDuration }}."
          description: If the snapshot cache often misses, raise --cache-bytes or add shards.
      - alert: CodeloreIndexBehind
        expr: max by (job) (codelore_index_lag_seconds{job="codelore"}) > 900
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "An indexing job has waited {{ $value | humanizeDuration }}."
          description: Raise --index-workers, or add ingest pods.
      - alert: CodeloreRepositoriesFailing
        expr: sum by (job) (codelore_repositories_failing{job="codelore"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} repositories cannot be indexed."
          description: "`codelore repo list` gives each one's error."
      - alert: CodeloreDiskNearlyFull
        expr: codelore_disk_free_bytes{job="codelore"} / codelore_disk_size_bytes{job="codelore"} < 0.15
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of its disk left."
          description: A full disk refuses writes. Enlarge the volume.
      - alert: CodeloreWritesStopped
        expr: codelore_rocksdb_write_stopped{job="codelore"} == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.database }} database of {{ $labels.instance }} takes no writes."
          description: Its disk is full or too slow.
      - alert: CodeloreBackupOverdue
        # The metric is lost when a process restarts, hence the range. It is silent before the first backup.
        expr: time() - max by (job) (max_over_time(codelore_last_backup_timestamp_seconds{job="codelore"}[14d]) > 0) > 2 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The last backup is {{ $value | humanizeDuration }} old."
          description: Read the log of the backup job.

  - name: codelore-cluster
    rules:
      - alert: CodeloreJournalStopped
        expr: codelore_journal_stopped{job="codelore"} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has stopped applying partition {{ $labels.partition }} of {{ $labels.log }}."
          description: Its log says why. If it met a record from a newer release, upgrade it.
      - alert: CodeloreKafkaUnreachable
        expr: max by (job, instance) (codelore_journal_cut_off{job="codelore"}) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Kafka."
          description: It refuses writes, and its answers grow stale.
      - alert: CodeloreReplicaBehind
        expr: sum by (job, instance) (codelore_journal_lag_records{job="codelore"}) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is {{ $value }} records behind."
          description: It lacks CPU or disk speed.
      - alert: CodeloreCheckpointOverdue
        expr: min by (job, log, partition) (codelore_checkpoint_overdue_seconds{job="codelore"}) > 7200
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The checkpoint of partition {{ $labels.partition }} of {{ $labels.log }} is {{ $value | humanizeDuration }} late."
          description: Until one is made, the log grows and erased knowledge stays in it. Check the bucket and its keys.
