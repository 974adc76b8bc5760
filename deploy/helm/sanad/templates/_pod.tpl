{{/* What every pod has in common. */}}

{{/* The files that a unit reads: for each directory under /run/sanad, a Secret and its keys by path. */}}
{{- define "sanad.files" -}}
{{- with .Values.database.ca }}{{ if .secret }}
database-ca: {{ dict "secret" .secret "keys" (dict "ca.crt" .key) | toJson }}
{{- end }}{{ end }}
{{- with .Values.kafka.tls.ca }}{{ if .secret }}
kafka-ca: {{ dict "secret" .secret "keys" (dict "ca.crt" .key) | toJson }}
{{- end }}{{ end }}
{{- with .Values.kafka.tls.client }}{{ if .secret }}
kafka: {{ dict "secret" .secret "keys" (dict "tls.crt" .certificate "tls.key" .key) | toJson }}
{{- end }}{{ end }}
{{- if and (eq .name "ingress") .Values.api.tls.enabled }}
api: {{ dict "secret" .Values.api.tls.secret "keys" (dict "tls.crt" "tls.crt" "tls.key" "tls.key") | toJson }}
{{- end }}
{{- end }}

{{- define "sanad.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false # their variables would begin with SANAD_ too
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
{{- range $field, $value := pick .Values.pods "nodeSelector" "tolerations" "priorityClassName" }}
{{- if $value }}
{{ $field }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- with include "sanad.files" . | fromYaml }}
volumes:
  {{- range $directory, $files := . }}
  - name: {{ $directory }}
    secret:
      secretName: {{ quote $files.secret }}
      defaultMode: 288 # 0440
      items:
        {{- range $path, $key := $files.keys }}
        - {key: {{ quote $key }}, path: {{ $path }}}
        {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "sanad.container" -}}
name: {{ .name }}
image: {{ printf "%s:%s" .Values.image.repository (coalesce .own.imageTag .Values.image.tag .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
resources: {{ toJson .own.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
terminationMessagePolicy: FallbackToLogsOnError
{{- with include "sanad.files" . | fromYaml }}
volumeMounts:
  {{- range $directory, $_ := . }}
  - {name: {{ $directory }}, mountPath: /run/sanad/{{ $directory }}, readOnly: true}
  {{- end }}
{{- end }}
env:
  {{- include "sanad.databaseEnv" . | nindent 2 }}
  {{- include "sanad.kafkaEnv" . | nindent 2 }}
  {{- include "sanad.programEnv" . | nindent 2 }}
{{- end }}
