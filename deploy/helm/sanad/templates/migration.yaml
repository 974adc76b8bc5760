{{- $unit := merge (dict "name" "migrate" "facts" (dict "role" "owner") "own" .Values.migration) (pick . "Values" "Release" "Chart") }}
{{- if .Values.networkPolicy.enabled }}
{{- /* A hook too, since the release's own policies do not exist before it is installed. */}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "sanad.metadata" $unit | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec: {{- include "sanad.policy" $unit | nindent 2 }}
{{- end }}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "sanad.metadata" $unit | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- include "sanad.labels" $unit | nindent 8 }}
      {{- with .Values.pods.annotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "sanad.pod" $unit | nindent 6 }}
      restartPolicy: Never
      containers:
        - {{- include "sanad.container" $unit | nindent 10 }}
          command: [sanad, migrate]
