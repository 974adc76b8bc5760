# For `promtool test rules`. Samples are a minute apart. A case without exp_alerts must be quiet.
rule_files: [../../../deploy/monitoring/alerts.yaml]
tests:
  - name: a restart is no outage, and other jobs are not ours
    interval: 1m
    input_series:
      - {series: 'up{job="sanad-billing",instance="a"}', values: 1 0 1 1 0x5}
      - {series: 'up{job="node",instance="a"}', values: 0x9}
    alert_rule_test:
      - {alertname: SanadServiceDown, eval_time: 3m}
      - alertname: SanadServiceDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: sanad-billing, instance: a}
            exp_annotations: {summary: sanad-billing at a cannot be scraped}

  - name: one ready ingress is enough, and one that is gone is missed
    interval: 1m
    input_series:
      - {series: 'sanad_ready{program="sanad-ingress",instance="a"}', values: 0x20}
      - {series: 'sanad_ready{program="sanad-ingress",instance="b"}', values: 1x9 stale}
    alert_rule_test:
      - {alertname: SanadServiceNotReady, eval_time: 4m}
      - {alertname: SanadNoIngress, eval_time: 9m}
      - alertname: SanadServiceNotReady
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, program: sanad-ingress, instance: a}
            exp_annotations: {summary: sanad-ingress at a is not ready}
      - alertname: SanadNoIngress
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No ingress is ready}

  - name: one installation's monitor does not stand in for another's
    interval: 1m
    input_series:
      - {series: 'sanad_ready{namespace="live",program="sanad-ingress"}', values: 1x9 stale}
      - {series: 'sanad_ready{namespace="trial",program="sanad-ingress"}', values: 1x20}
      - {series: 'sanad_reachable{namespace="live",dependency="kafka"}', values: 1x9 stale}
      - {series: 'sanad_reachable{namespace="trial",dependency="kafka"}', values: 1x20}
    alert_rule_test:
      - {alertname: SanadNoMonitor, eval_time: 9m}
      - alertname: SanadNoMonitor
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: live}
            exp_annotations: {summary: "No monitor reports, so most alerts cannot fire"}

  - name: silence is not health
    interval: 1m
    alert_rule_test:
      - alertname: SanadNoMonitor
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No monitor reports, so most alerts cannot fire"}

  - name: a dependency is down once no monitor reaches it
    interval: 1m
    input_series:
      - {series: 'sanad_reachable{dependency="kafka",instance="a"}', values: 0x10}
      - {series: 'sanad_reachable{dependency="kafka",instance="b"}', values: 1x4 0x5}
      - {series: 'sanad_reachable{dependency="postgresql",instance="a"}', values: 1x10}
    alert_rule_test:
      - {alertname: SanadDependencyDown, eval_time: 4m}
      - alertname: SanadDependencyDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, dependency: kafka}
            exp_annotations: {summary: kafka does not answer}

  - name: refusals are not errors
    interval: 1m
    input_series:
      - {series: 'sanad_http_responses_total{status="201",code="OK"}', values: 0+40x40}
      - {series: 'sanad_http_responses_total{status="409",code="INVOICE_VOID"}', values: 0+50x40}
      - {series: 'sanad_http_responses_total{status="503",code="BUSY"}', values: 0+1x19 29+10x20}
    alert_rule_test:
      - {alertname: SanadServerErrors, eval_time: 19m}
      - alertname: SanadServerErrors
        eval_time: 38m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "10% of the API's answers are server errors"}

  - name: commands wait with no worker in sight, and two monitors make one alert
    interval: 1m
    input_series:
      - {series: 'sanad_oldest_queued_seconds{queue="payment",instance="a"}', values: 0 90 0 60+60x9}
      - {series: 'sanad_oldest_queued_seconds{queue="payment",instance="b"}', values: 0 88 0 58+60x9}
      - {series: 'sanad_oldest_queued_seconds{queue="billing",instance="a"}', values: 60x12}
    alert_rule_test:
      - {alertname: SanadCommandsWaiting, eval_time: 3m}
      - alertname: SanadCommandsWaiting
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, queue: payment}
            exp_annotations: {summary: A command on the payment queue has waited 5m 0s}

  - name: what stops a worker shows at once, and a rewind outlasts the worker
    interval: 1m
    input_series:
      - {series: 'sanad_halted{job="sanad-payment",instance="a"}', values: 0 0 1}
      - {series: 'sanad_halted{job="sanad-payment",instance="b"}', values: 0 0 0}
      - {series: 'sanad_database_rewound{job="sanad-billing",instance="c"}', values: 0 0 1 stale}
      - {series: sanad_recovery_needed, values: 0 0 0 1}
      - {series: 'sanad_secrets_unopened_total{job="sanad-payment",instance="a"}', values: _ _ 5}
      - {series: 'sanad_secrets_unopened_total{job="sanad-payment",instance="b"}', values: 0 0 0}
    alert_rule_test:
      - {alertname: SanadWorkerHalted, eval_time: 1m}
      - {alertname: SanadDatabaseRewound, eval_time: 1m}
      - alertname: SanadWorkerHalted
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job: sanad-payment, instance: a}
            exp_annotations: {summary: sanad-payment at a halted after a run of failed commands}
      - alertname: SanadDatabaseRewound
        eval_time: 2m
        exp_alerts:
          - &rewound
            exp_labels: {severity: critical}
            exp_annotations: {summary: The database lacks commits that were acknowledged}
      - {alertname: SanadDatabaseRewound, eval_time: 3m, exp_alerts: [*rewound]}
      - {alertname: SanadWrongKeys, eval_time: 1m}
      - alertname: SanadWrongKeys
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job: sanad-payment, instance: a}
            exp_annotations: {summary: sanad-payment at a cannot open a stored credential}

  - name: a hold during a rolling upgrade passes, and one that lasts survives a dip and a move
    interval: 1m
    input_series:
      - {series: 'sanad_stations_held{job="sanad-billing",instance="a"}', values: 0 1 0x7 1 1 0 1 0x3}
      - {series: 'sanad_stations_held{job="sanad-billing",instance="b"}', values: 0x13 1x3}
    alert_rule_test:
      - {alertname: SanadStationHeld, eval_time: 7m}
      - alertname: SanadStationHeld
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, job: sanad-billing}
            exp_annotations: {summary: sanad-billing holds a station until an upgrade or a repair}

  - name: the first frozen worker counts, and a restart does not
    interval: 1m
    input_series:
      - {series: sanad_backends_ended_total, values: 0 0 1x20 0x5}
    alert_rule_test:
      - {alertname: SanadWorkerFrozen, eval_time: 25m}
      - alertname: SanadWorkerFrozen
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A worker froze while it had a station's lock"}

  - name: what is open shows from the first sample, counts once, and ends when it is closed
    interval: 1m
    input_series:
      - {series: 'sanad_failed_commands{instance="a"}', values: 1 1 0}
      - {series: 'sanad_failed_commands{instance="b"}', values: 1 1 0}
      - {series: 'sanad_dead_letters_open{instance="a"}', values: 3 3 0}
      - {series: 'sanad_dead_letters_open{instance="b"}', values: 3 3 0}
    alert_rule_test:
      - {alertname: SanadFailedCommands, eval_time: 2m}
      - {alertname: SanadDeadLetters, eval_time: 2m}
      - alertname: SanadFailedCommands
        eval_time: 0m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Commands that could not be stored await review: 1"}
      - alertname: SanadDeadLetters
        eval_time: 0m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Open dead letters: 3"}

  - name: the end of quiet hours is no stall
    interval: 1m
    input_series:
      - {series: 'sanad_outbox_oldest_seconds{relay="sms"}', values: 0 32400 20000 0x20}
      - {series: 'sanad_outbox_oldest_seconds{relay="events"}', values: 0+60x20}
    alert_rule_test:
      - {alertname: SanadOutboxStalled, eval_time: 7m}
      - alertname: SanadOutboxStalled
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, relay: events}
            exp_annotations: {summary: The events relay is 12m 0s behind}

  - name: a gateway that refuses a few numbers, then loses Kannel
    interval: 1m
    input_series:
      - {series: sanad_gateway_sent_total, values: 0+10x39 390x60}
      - {series: sanad_gateway_failed_total, values: 0+1x39 39x60}
      - {series: sanad_gateway_retries_total, values: 0x39 20+20x60}
      - {series: sanad_gateway_unanswered_total, values: 0x100}
      - {series: sanad_gateway_oldest_seconds, values: 0 400 0x37 0+60x60}
    alert_rule_test:
      - {alertname: SanadSmsFailing, eval_time: 39m}
      - {alertname: SanadSmsWaiting, eval_time: 6m}
      - alertname: SanadSmsFailing
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Most tries at handing an SMS to Kannel fail}
      - alertname: SanadSmsWaiting
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: The SMS gateway is 20m 0s behind}

  - name: a station whose provider calls cannot be read
    interval: 1m
    input_series:
      - {series: sanad_provider_stations_unreadable, values: 1x20}
    alert_rule_test:
      - alertname: SanadProviderUnavailable
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Calls to a provider keep failing, so its payments wait or are refused

  - name: a breaker that opens once, and one that keeps opening
    interval: 1m
    input_series:
      - {series: sanad_provider_breakers_open, values: 1 0x18 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0}
    alert_rule_test:
      - {alertname: SanadProviderUnavailable, eval_time: 18m}
      - alertname: SanadProviderUnavailable
        eval_time: 37m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Calls to a provider keep failing, so its payments wait or are refused

  - name: a provider in trouble
    interval: 1m
    input_series:
      - {series: sanad_provider_oldest_unknown_seconds, values: 0+60x70}
      - {series: 'sanad_provider_retry_amplification{instance="a"}', values: 1.4x9 2.5x9}
      - {series: 'sanad_provider_retry_amplification{instance="b"}', values: 1.4x9 2.5x9}
    alert_rule_test:
      - {alertname: SanadUnknownOutcomes, eval_time: 60m}
      - {alertname: SanadRetryAmplification, eval_time: 9m}
      - alertname: SanadUnknownOutcomes
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: A charge or refund has had no outcome for 1h 1m 0s}
      - alertname: SanadRetryAmplification
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Each order is sent to its provider 2.5 times}

  - name: a manager has an hour to mend a statement, and a count that vanishes is missed
    interval: 1m
    input_series:
      - {series: sanad_reconciliation_differences, values: 4x30 0x9 2x70 stale}
      - {series: 'sanad_reachable{dependency="postgresql"}', values: 1x240}
    alert_rule_test:
      - {alertname: SanadReconciliationDifferences, eval_time: 70m}
      - {alertname: SanadStatementsUncompared, eval_time: 130m}
      - alertname: SanadReconciliationDifferences
        eval_time: 105m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Differences between the latest statements and the books: 2"}
      - alertname: SanadStatementsUncompared
        eval_time: 235m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: The monitor cannot compare the statements with the books}
