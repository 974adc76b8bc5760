# Prometheus rules. Each alert has an entry under its name in docs/runbook.md.
#
# Every scrape job's name must contain "sanad". Installations that share a Prometheus are told apart
# by the label `namespace`. Each monitor reports the whole fleet, so its gauges take the maximum.
groups:
  - name: sanad-services
    rules:
      - alert: SanadServiceDown
        expr: up{job=~".*sanad.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} at {{ $labels.instance }} cannot be scraped"

      - alert: SanadServiceNotReady
        expr: sanad_ready == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.program }} at {{ $labels.instance }} is not ready"

      # A pod that is gone leaves no `up` behind. Workers may be scaled to zero; these two may not.
      - alert: SanadNoIngress
        expr: |
          group by (namespace) (sanad_ready)
            unless on (namespace) sanad_ready{program="sanad-ingress"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No ingress is ready

      - alert: SanadNoMonitor
        expr: |
          group by (namespace) (last_over_time(sanad_ready[1d]))
            unless on (namespace) sanad_reachable
            or absent(sanad_ready)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No monitor reports, so most alerts cannot fire

      - alert: SanadDependencyDown
        expr: max by (namespace, dependency) (sanad_reachable) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.dependency }} does not answer"

      - alert: SanadServerErrors
        expr: |
          sum by (namespace) (rate(sanad_http_responses_total{status=~"5.."}[5m]))
            / sum by (namespace) (rate(sanad_http_responses_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the API's answers are server errors"

      # Only a restart changes a process's keys, so any count at all matters.
      - alert: SanadWrongKeys
        expr: sanad_secrets_unopened_total > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} at {{ $labels.instance }} cannot open a stored credential"

  - name: sanad-commands
    rules:
      - alert: SanadCommandsWaiting
        expr: max by (namespace, queue) (sanad_oldest_queued_seconds) > 60
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A command on the {{ $labels.queue }} queue has waited {{ $value | humanizeDuration }}"

      - alert: SanadWorkerHalted
        expr: sanad_halted == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} at {{ $labels.instance }} halted after a run of failed commands"

      # The database's own mark outlasts the workers, which are stopped for a restore.
      - alert: SanadDatabaseRewound
        expr: max by (namespace) (sanad_recovery_needed) > 0
          or max by (namespace) (sanad_database_rewound) > 0
        labels: {severity: critical}
        annotations:
          summary: The database lacks commits that were acknowledged

      # The gauge dips when a rebalance moves a held station.
      - alert: SanadStationHeld
        expr: max by (namespace, job) (max_over_time(sanad_stations_held[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} holds a station until an upgrade or a repair"

      - alert: SanadWorkerFrozen
        expr: sum by (namespace) (increase(sanad_backends_ended_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A worker froze while it had a station's lock

      - alert: SanadFailedCommands
        expr: max by (namespace) (sanad_failed_commands) > 0
        labels: {severity: warning}
        annotations:
          summary: "Commands that could not be stored await review: {{ $value }}"

      - alert: SanadDeadLetters
        expr: max by (namespace) (sanad_dead_letters_open) > 0
        labels: {severity: warning}
        annotations:
          summary: "Open dead letters: {{ $value }}"

  - name: sanad-messages
    rules:
      - alert: SanadOutboxStalled
        expr: max by (namespace, relay) (sanad_outbox_oldest_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.relay }} relay is {{ $value | humanizeDuration }} behind"

      - alert: SanadSmsWaiting
        expr: max by (namespace) (sanad_gateway_oldest_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The SMS gateway is {{ $value | humanizeDuration }} behind"

      # A few refusals are only bad numbers.
      - alert: SanadSmsFailing
        expr: |
          sum by (namespace) (increase(sanad_gateway_retries_total[30m])
                              + increase(sanad_gateway_failed_total[30m])
                              + increase(sanad_gateway_unanswered_total[30m])
                              - increase(sanad_gateway_sent_total[30m])) > 5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Most tries at handing an SMS to Kannel fail

  - name: sanad-providers
    rules:
      - alert: SanadUnknownOutcomes
        expr: max by (namespace) (sanad_provider_oldest_unknown_seconds) > 3600
        labels: {severity: warning}
        annotations:
          summary: "A charge or refund has had no outcome for {{ $value | humanizeDuration }}"

      - alert: SanadRetryAmplification
        expr: max by (namespace) (sanad_provider_retry_amplification) > 1.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Each order is sent to its provider {{ $value | humanize }} times"

      # A breaker opens again after each probe that fails, and is half open in between.
      - alert: SanadProviderUnavailable
        expr: >-
          max by (namespace) (max_over_time(sanad_provider_breakers_open[5m])) > 0
          or max by (namespace) (max_over_time(sanad_provider_stations_unreadable[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Calls to a provider keep failing, so its payments wait or are refused

      - alert: SanadReconciliationDifferences
        expr: max by (namespace) (sanad_reconciliation_differences) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Differences between the latest statements and the books: {{ $value }}"

      - alert: SanadStatementsUncompared
        expr: |
          max by (namespace) (sanad_reachable{dependency="postgresql"}) == 1
            unless on (namespace) sanad_reconciliation_differences
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: The monitor cannot compare the statements with the books
