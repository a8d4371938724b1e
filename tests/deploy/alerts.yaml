# Cases for `promtool test rules`.
rule_files: [../../deploy/helm/codelore/files/alerts.yaml]
evaluation_interval: 10m
tests:
  - name: a healthy server raises nothing, though callers make mistakes
    interval: 1m
    input_series:
      - {series: 'codelore_ready{job="codelore", instance="a"}', values: 1x60}
      - {series: 'codelore_gateway_calls_total{job="codelore", code="OK"}', values: 0+100x60}
      - {series: 'codelore_gateway_calls_total{job="codelore", code="NOT_FOUND"}', values: 0+100x60}
      - {series: 'codelore_gateway_calls_total{job="codelore", code="UNAVAILABLE"}', values: 0+1x60}
      - {series: 'codelore_last_backup_timestamp_seconds{job="codelore"}', values: 0x60}
      - {series: 'codelore_journal_stopped{job="another"}', values: 1x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 1h, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'codelore_ready{job="codelore", instance="a"}', values: 0x70}
      - {series: 'codelore_peer_up{job="codelore", peer="graph"}', values: 0x70}
      - {series: 'codelore_gateway_calls_total{job="codelore", code="OK"}', values: 0+80x70}
      - {series: 'codelore_gateway_calls_total{job="codelore", code="UNAVAILABLE"}', values: 0+10x70}
      - {series: 'codelore_gateway_calls_total{job="codelore", code="RESOURCE_EXHAUSTED"}', values: 0+10x70}
      - {series: 'codelore_http_requests_total{job="codelore", server="front", code="200"}', values: 0+80x70}
      - {series: 'codelore_http_requests_total{job="codelore", server="front", code="503"}', values: 0+10x70}
      - {series: 'codelore_tool_seconds_bucket{job="codelore", le="3"}', values: 0x70}
      - {series: 'codelore_tool_seconds_bucket{job="codelore", le="+Inf"}', values: 0+10x70}
      - {series: 'codelore_index_lag_seconds{job="codelore"}', values: 0+60x70}
      - {series: 'codelore_repositories_failing{job="codelore"}', values: 1x70}
      - {series: 'codelore_disk_free_bytes{job="codelore"}', values: 10x70}
      - {series: 'codelore_disk_size_bytes{job="codelore"}', values: 100x70}
      - {series: 'codelore_rocksdb_write_stopped{job="codelore"}', values: 1x70}
      - {series: 'codelore_journal_stopped{job="codelore"}', values: 1x70}
      - {series: 'codelore_journal_cut_off{job="codelore"}', values: 1x70}
      - {series: 'codelore_journal_lag_records{job="codelore"}', values: 5000x70}
      - {series: 'codelore_checkpoint_overdue_seconds{job="codelore"}', values: 9000x70}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 70m
        exp_samples: [{value: 15}]

  - name: a backup stays overdue after the process that made it has restarted
    interval: 1h
    input_series:
      - {series: 'codelore_last_backup_timestamp_seconds{job="codelore"}', values: 3600x10}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="CodeloreBackupOverdue"})', eval_time: 48h, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="CodeloreBackupOverdue"})', eval_time: 50h, exp_samples: [{value: 1}]}
