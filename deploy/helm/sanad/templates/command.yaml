{{/* The two uses of the sanad command, which connects as the database's owner. */}}

{{- define "sanad.ownersPod" -}}
metadata:
  labels: {{- include "sanad.labels" . | nindent 4 }}
  {{- with .Values.pods.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- include "sanad.pod" . | nindent 2 }}
  restartPolicy: Never
  terminationGracePeriodSeconds: 1 # as process 1 these ignore SIGTERM, and they have nothing to drain
  containers:
    - {{- include "sanad.container" . | nindent 6 }}
      command: {{ toJson .command }}
{{- end }}

{{- /* `sanad recover` applies the workers' rules, and so needs their settings. */}}
{{- $settings := dict }}
{{- range $worker := pick .Values.services "billing" "payment" }}
{{- $settings = merge $settings ($worker.settings | default dict) }}
{{- end }}
{{- $owner := merge (dict "own" (dict "resources" .Values.command.resources "settings" $settings)) (pick . "Values" "Release" "Chart") }}
{{- $migrate := merge (dict "name" "migrate" "command" (list "sanad" "migrate") "facts" (dict "role" "owner")) $owner }}
{{- $admin := merge (dict "name" "admin" "command" (list "sleep" (printf "%dh" (int .Values.command.hours))) "facts" (dict "role" "owner" "seals" true)) $owner }}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "sanad.metadata" $migrate | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template: {{- include "sanad.ownersPod" $migrate | nindent 4 }}
---
# Never runs by itself. It is for `kubectl create job --from`, and then `kubectl exec`.
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "sanad.metadata" $admin | nindent 2 }}
spec:
  suspend: true
  schedule: "@yearly"
  jobTemplate:
    spec:
      backoffLimit: 0
      ttlSecondsAfterFinished: 0
      template: {{- include "sanad.ownersPod" $admin | nindent 8 }}
{{- if .Values.networkPolicy.enabled }}
{{- include "sanad.networkPolicy" $admin }}
---
# A hook too, since the release's own policies do not exist before it is installed.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "sanad.metadata" $migrate | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec: {{- include "sanad.policy" $migrate | nindent 2 }}
{{- end }}
