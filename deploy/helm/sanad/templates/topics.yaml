{{- if .Values.strimzi.enabled }}
{{- $strimzi := .Values.strimzi }}
{{- range $name, $topic := .Files.Get "facts/topics.yaml" | fromYaml }}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: {{ $name }}
  namespace: {{ $strimzi.namespace | default $.Release.Namespace | quote }}
  labels: {{- include "sanad.labels" $ | nindent 4 }}
    strimzi.io/cluster: {{ quote $strimzi.cluster }}
  annotations:
    helm.sh/resource-policy: keep # Strimzi would delete the topic, with the commands that wait in it
spec: # without partitions, which are safe to add only by `sanad partitions`
  replicas: {{ $.Values.kafka.replicas }}
  config:
    retention.ms: {{ quote $topic.retention }}
    max.message.bytes: {{ quote $topic.largest }}
    unclean.leader.election.enable: "false"
    {{- if and $topic.durable (ge (int $.Values.kafka.replicas) 3) }}
    min.insync.replicas: "2"
    {{- else if $topic.durable }}
    flush.messages: "1"
    {{- end }}
{{- end }}
{{- end }}
