{{/* Refuses values that are each allowed by the schema, but do not go together. */}}
{{- $values := .Values }}

{{- range $name, $value := dict "image.repository" $values.image.repository "database.host" $values.database.host "database.connections" $values.database.connections "kafka.brokers" $values.kafka.brokers }}
{{- if not $value }}{{ fail (print $name " is required") }}{{ end }}
{{- end }}

{{- if gt (len (include "sanad.prefix" .)) 46 }}
{{- fail "the release's name is too long: a CronJob's name, which begins with it, may have 52 characters" }}
{{- end }}

{{- with $values.kafka }}
{{- if and (not .tls.enabled) (or .sasl.secret .tls.ca.secret .tls.client.secret) }}
{{- fail "Kafka's certificates and its SASL password need kafka.tls.enabled" }}
{{- end }}
{{- end }}

{{- if and $values.strimzi.enabled (not $values.strimzi.cluster) }}
{{- fail "strimzi.cluster is required: the name of the Kafka resource" }}
{{- end }}

{{- if and $values.autoscaling.enabled $values.database.ca.secret (not $values.autoscaling.databaseSslMode) }}
{{- fail "KEDA cannot be handed database.ca: set autoscaling.databaseSslMode to verify-full if KEDA's operator has that authority, or else to require" }}
{{- end }}

{{- with $values.networkPolicy }}
{{- if and .enabled $values.monitoring.podMonitor (not .prometheus) }}
{{- fail "networkPolicy.prometheus must name your Prometheus, or it cannot scrape" }}
{{- end }}
{{- if and .enabled (index $values.services "sms-gateway" "enabled") (not .kannel) }}
{{- fail "networkPolicy.kannel must say where Kannel is" }}
{{- end }}
{{- end }}

{{- $connections := 5 }}{{/* the sanad command's */}}
{{- range include "sanad.services" . | fromJsonArray }}
{{- $field := .scaled | ternary "maxReplicas" "replicas" }}
{{- $most := index .own $field | int }}
{{- if and $values.autoscaling.enabled .own.maxReplicas (lt (int .own.maxReplicas) (int .own.replicas)) }}
{{- fail (printf "services.%s.maxReplicas is less than its replicas" .name) }}
{{- end }}
{{- if and .facts.consumes (gt $most (int $values.kafka.partitions)) }}
{{- fail (printf "services.%s.%s is %d, but kafka.partitions gives work to only %d; existing topics grow only as the runbook's \"Adding partitions\" says" .name $field $most (int $values.kafka.partitions)) }}
{{- end }}
{{- if and .scaled (not (or .facts.consumes .facts.due)) (not (dig "requests" "cpu" "" .own.resources)) }}
{{- fail (printf "services.%s scales on its CPU, and so needs resources.requests.cpu" .name) }}
{{- end }}
{{- $each := add .facts.connections (empty .facts.writes | ternary 0 $values.writers) }}
{{- $kedas := .scaled | ternary (.facts.due | default dict | len | mul 2) 0 }}
{{- /* In an upgrade, every old pod may still be draining when the last new one starts. */}}
{{- $connections = add $connections (mul 2 $most $each) $kedas }}
{{- end }}
{{- if gt $connections (int $values.database.connections) }}
{{- fail (printf "the services could open %d connections to PostgreSQL during an upgrade, but database.connections is %d: raise it, or lower the replicas or writers" $connections (int $values.database.connections)) }}
{{- end }}
