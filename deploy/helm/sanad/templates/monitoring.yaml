{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "sanad.metadata" (merge (dict "name" "metrics") .) | nindent 2 }}
    {{- range $name, $value := $monitoring.labels }}
    {{ $name }}: {{ quote $value }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "sanad.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: admin
      interval: 15s
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_container_name], targetLabel: job, replacement: sanad-$1}
{{- end }}
{{- if $monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "sanad.metadata" (merge (dict "name" "alerts") .) | nindent 2 }}
    {{- range $name, $value := $monitoring.labels }}
    {{ $name }}: {{ quote $value }}
    {{- end }}
spec: {{- .Files.Get "facts/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "sanad.metadata" (merge (dict "name" "dashboard") .) | nindent 2 }}
    grafana_dashboard: "1"
data:
  sanad.json: {{ .Files.Get "facts/dashboard.json" | toJson }}
{{- end }}
