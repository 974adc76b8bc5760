{{/* Helpers take a `unit`: the root context, with the program's `name`, its `facts`, and `own` values. */}}

{{- define "sanad.prefix" -}}
{{ contains "sanad" .Release.Name | ternary .Release.Name (print .Release.Name "-sanad") }}
{{- end }}

{{- define "sanad.name" -}}
{{ include "sanad.prefix" . }}-{{ .name }}
{{- end }}

{{/* The enabled services, as a JSON array of {name, facts, own, scaled}. */}}
{{- define "sanad.services" -}}
{{- $services := list }}
{{- range $name, $facts := .Files.Get "facts/programs.yaml" | fromYaml }}
{{- $own := index $.Values.services $name }}
{{- if $own.enabled }}
{{- $scaled := and $.Values.autoscaling.enabled (gt (int $own.replicas) 0) (gt (int $own.maxReplicas) (int $own.replicas)) }}
{{- $services = append $services (dict "name" $name "facts" $facts "own" $own "scaled" $scaled) }}
{{- end }}
{{- end }}
{{- toJson $services }}
{{- end }}

{{/* (list ROOT TEMPLATE): renders the template with each enabled service's unit. */}}
{{- define "sanad.eachService" -}}
{{- $root := first . }}
{{- range $service := include "sanad.services" $root | fromJsonArray }}
{{- include (last $) (merge $service (pick $root "Values" "Release" "Chart")) }}
{{- end }}
{{- end }}

{{- define "sanad.selector" -}}
app.kubernetes.io/name: sanad
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- with .name }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "sanad.labels" -}}
{{ include "sanad.selector" . }}
app.kubernetes.io/version: {{ quote .Chart.AppVersion }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "sanad.metadata" -}}
name: {{ include "sanad.name" . }}
namespace: {{ quote .Release.Namespace }}
labels: {{- include "sanad.labels" . | nindent 2 }}
{{- end }}

{{/* A value as text. Helm would write a million as 1e+06. */}}
{{- define "sanad.text" -}}
{{ kindIs "string" . | ternary . (toJson .) }}
{{- end }}
