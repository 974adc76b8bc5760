{{/* A TriggerAuthentication's parameters for Kafka. */}}
{{- define "sanad.kafkaCredentials" -}}
{{- with .tls.ca }}{{ if .secret }}
- {parameter: ca, name: {{ quote .secret }}, key: {{ quote .key }}}
{{- end }}{{ end }}
{{- with .tls.client }}{{ if .secret }}
- {parameter: cert, name: {{ quote .secret }}, key: {{ quote .certificate }}}
- {parameter: key, name: {{ quote .secret }}, key: {{ quote .key }}}
{{- end }}{{ end }}
{{- with .sasl.secret }}
- {parameter: username, name: {{ quote . }}, key: username}
- {parameter: password, name: {{ quote . }}, key: password}
{{- end }}
{{- end }}

{{- define "sanad.scaledObject" }}
{{- if .scaled }}
{{- $kafka := .Values.kafka }}
{{- $db := .Values.database }}
{{- $targets := .Values.autoscaling.targets }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "sanad.metadata" . | nindent 2 }}
spec:
  scaleTargetRef: {name: {{ include "sanad.name" . }}}
  minReplicaCount: {{ .own.replicas }}
  maxReplicaCount: {{ .own.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior: # each change pauses the whole group while Kafka rebalances it
        scaleUp:
          stabilizationWindowSeconds: 30
        scaleDown:
          stabilizationWindowSeconds: 300
          policies: [{type: Pods, value: 1, periodSeconds: 120}]
  triggers:
    {{- range $trigger, $consumer := .facts.consumes }}
    - type: kafka
      name: {{ $trigger }}
      metadata:
        bootstrapServers: {{ join "," $kafka.brokers | quote }}
        consumerGroup: {{ $consumer.group }}
        topic: {{ $consumer.topic }}
        lagThreshold: {{ int $targets.lag | quote }}
        offsetResetPolicy: earliest
        excludePersistentLag: "true" # no worker can help a held station, or while PostgreSQL is away
        version: 3.6.0 # of the protocol: Kafka 4 has dropped the requests of KEDA's default
        tls: {{ $kafka.tls.enabled | ternary "enable" "disable" }}
        sasl: {{ empty $kafka.sasl.secret | ternary "none" "plaintext" }}
      {{- if include "sanad.kafkaCredentials" $kafka }}
      authenticationRef: {name: {{ include "sanad.prefix" $ }}-kafka}
      {{- end }}
    {{- end }}
    {{- if not (or .facts.consumes .facts.due) }}
    - type: cpu
      name: cpu
      metricType: Utilization
      metadata: {value: {{ int $targets.cpu | quote }}}
    {{- end }}
    {{- range $work, $query := .facts.due }}
    - type: postgresql
      name: {{ kebabcase $work }}
      metadata:
        host: {{ quote $db.host }}
        port: {{ int $db.port | quote }}
        dbName: {{ quote $db.name }}
        userName: sanad_scaler
        sslmode: {{ $.Values.autoscaling.databaseSslMode | default $db.sslMode }}
        query: {{ quote $query }}
        targetQueryValue: {{ index $targets $work | int | quote }}
      authenticationRef: {name: {{ include "sanad.prefix" $ }}-database}
    {{- end }}
{{- end }}
{{- end }}

{{- if .Values.autoscaling.enabled }}
{{- include "sanad.eachService" (list $ "sanad.scaledObject") }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {{- include "sanad.metadata" (merge (dict "name" "database") .) | nindent 2 }}
spec:
  secretTargetRef:
    - {parameter: password, name: {{ quote .Values.database.secret }}, key: scaler}
{{- with include "sanad.kafkaCredentials" .Values.kafka }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {{- include "sanad.metadata" (merge (dict "name" "kafka") $) | nindent 2 }}
spec:
  secretTargetRef: {{- indent 4 . }}
{{- end }}
{{- end }}
