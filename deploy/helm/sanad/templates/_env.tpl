{{/* (list VARIABLE VALUE) */}}
{{- define "sanad.variable" -}}
- name: {{ first . }}
  value: {{ include "sanad.text" (last .) | quote }}
{{- end }}

{{/* (list VARIABLE SECRET KEY) */}}
{{- define "sanad.secretVariable" -}}
- name: {{ first . }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ last . | quote }}}
{{- end }}

{{- define "sanad.databaseEnv" -}}
{{- $db := .Values.database }}
{{- $user := eq .facts.role "owner" | ternary $db.owner (print "sanad_" .facts.role) }}
{{- $url := printf "host=%s port=%d dbname=%s user=%s sslmode=%s" $db.host (int $db.port) $db.name $user $db.sslMode }}
{{- if $db.ca.secret }}
{{- $url = print $url " sslrootcert=/run/sanad/database-ca/ca.crt" }}
{{- else if hasPrefix "verify-" $db.sslMode }}
{{- $url = print $url " sslrootcert=/etc/ssl/certs/ca-certificates.crt" }}
{{- end -}}
{{ include "sanad.variable" (list "SANAD_DATABASE_URL" $url) }}
{{ include "sanad.secretVariable" (list "PGPASSWORD" $db.secret .facts.role) }}
{{- end }}

{{- define "sanad.kafkaProperties" -}}
{{- if .sasl.secret -}}
security.protocol=sasl_ssl
sasl.mechanisms=PLAIN
sasl.username=$(KAFKA_USERNAME)
sasl.password=$(KAFKA_PASSWORD)
{{- else -}}
security.protocol={{ .tls.enabled | ternary "ssl" "plaintext" }}
{{- end }}
{{- if .tls.ca.secret }}
ssl.ca.location=/run/sanad/kafka-ca/ca.crt
{{- end }}
{{- if .tls.client.secret }}
ssl.certificate.location=/run/sanad/kafka/tls.crt
ssl.key.location=/run/sanad/kafka/tls.key
{{- end }}
{{- range $name, $value := .properties }}
{{ $name }}={{ include "sanad.text" $value }}
{{- end }}
{{- end }}

{{- define "sanad.kafkaEnv" -}}
{{ include "sanad.variable" (list "SANAD_KAFKA_BROKERS" (join "," .Values.kafka.brokers)) }}
{{- with .Values.kafka.sasl.secret }}
{{ include "sanad.secretVariable" (list "KAFKA_USERNAME" . "username") }}
{{ include "sanad.secretVariable" (list "KAFKA_PASSWORD" . "password") }}
{{- end }}
{{ include "sanad.variable" (list "SANAD_KAFKA_CONFIG" (include "sanad.kafkaProperties" .Values.kafka)) }}
{{- end }}

{{- define "sanad.programEnv" -}}
{{- $values := .Values }}
{{- $settings := dict }}
{{- if eq .facts.role "owner" }}
{{- $_ := set $settings "SANAD_PARTITIONS" $values.kafka.partitions }}
{{- $_ := set $settings "SANAD_REPLICAS" $values.kafka.replicas }}
{{- else }}
{{- $_ := set $settings "SANAD_ADMIN_LISTEN" (print $values.listenOn ":9090") }}
{{- end }}
{{- with .facts.listens }}
{{- $_ := set $settings .setting (print $values.listenOn ":" .port) }}
{{- end }}
{{- if .facts.writes }}
{{- $_ := set $settings "SANAD_WRITERS" $values.writers }}
{{- end }}
{{- if and (eq .name "ingress") $values.api.tls.enabled }}
{{- $_ := set $settings "SANAD_TLS_CERT" "/run/sanad/api/tls.crt" }}
{{- $_ := set $settings "SANAD_TLS_KEY" "/run/sanad/api/tls.key" }}
{{- end }}
{{- if eq .name "sms-gateway" }}
{{- $_ := set $settings "SANAD_REPORT_URL" (printf "http://%s.%s.svc" (include "sanad.name" .) .Release.Namespace) }}
{{ include "sanad.secretVariable" (list "SANAD_KANNEL_URL" $values.kannel.secret "url") }}
{{ include "sanad.secretVariable" (list "SANAD_REPORT_KEY" $values.kannel.secret "report-key") }}
{{- end }}
{{- if .facts.seals }}
{{ include "sanad.secretVariable" (list "SANAD_SECRET_KEYS" $values.sealingKeys.secret $values.sealingKeys.key) }}
{{- end }}
{{- range $name, $value := mergeOverwrite $settings $values.settings (.own.settings | default dict) }}
{{ include "sanad.variable" (list $name $value) }}
{{- end }}
{{- end }}
