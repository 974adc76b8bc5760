{{- define "sanad.deployment" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "sanad.metadata" . | nindent 2 }}
  {{- with .Values.deployments.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- if not .scaled }}
  replicas: {{ .own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "sanad.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "sanad.labels" . | nindent 8 }}
      {{- with .Values.pods.annotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "sanad.pod" . | nindent 6 }}
      terminationGracePeriodSeconds: 35 # the pause below, and a drain of at most 25 seconds
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "sanad.selector" . | nindent 14 }}
      containers:
        - {{- include "sanad.container" . | nindent 10 }}
          command: [sanad-{{ .name }}]
          ports:
            - {name: admin, containerPort: 9090}
            {{- with .facts.listens }}
            - {name: {{ .name }}, containerPort: {{ .port }}}
            {{- end }}
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe: # not /readyz: a restart would not bring PostgreSQL or Kafka back
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
          {{- if .facts.listens }}
          lifecycle:
            preStop: # connections still arrive until every node has heard that the pod is leaving
              sleep: {seconds: 5}
          {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "sanad.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow # or an outage of PostgreSQL would stop every node's drain
  selector:
    matchLabels: {{- include "sanad.selector" . | nindent 6 }}
{{- if .facts.listens }}
{{- $api := eq .name "ingress" }}
{{- $tls := and $api .Values.api.tls.enabled }}
---
apiVersion: v1
kind: Service
metadata: {{- include "sanad.metadata" . | nindent 2 }}
  {{- if and $api .Values.api.service.annotations }}
  annotations: {{ toJson .Values.api.service.annotations }}
  {{- end }}
spec:
  type: {{ $api | ternary .Values.api.service.type "ClusterIP" }}
  selector: {{- include "sanad.selector" . | nindent 4 }}
  ports:
    - name: {{ $tls | ternary "https" "http" }}
      port: {{ $tls | ternary 443 80 }}
      targetPort: {{ .facts.listens.name }}
{{- end }}
{{- end }}

{{- include "sanad.eachService" (list $ "sanad.deployment") }}
