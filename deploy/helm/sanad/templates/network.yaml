{{- define "sanad.policy" -}}
{{- $peers := .Values.networkPolicy -}}
podSelector:
  matchLabels: {{- include "sanad.selector" . | nindent 4 }}
policyTypes: [Ingress, Egress]
ingress:
  {{- if and $peers.prometheus (ne .facts.role "owner") }}
  - ports: [{port: admin}]
    from: {{ toJson $peers.prometheus }}
  {{- end }}
  {{- if eq .name "ingress" }}
  - ports: [{port: api}]
    from: {{ toJson $peers.clients }}
  {{- else if eq .name "sms-gateway" }}
  - ports: [{port: reports}]
    from: {{ toJson $peers.kannel }}
  {{- end }}
egress:
  - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
  - ports: [{port: {{ .Values.database.port }}}]
    to: {{ toJson $peers.database }}
  - ports:
      {{- range .Values.kafka.brokers }}
      - port: {{ regexFind "[0-9]+$" . }}
      {{- end }}
    to: {{ toJson $peers.kafka }}
  {{- if has .name (list "payment" "webhook") }}
  - to: # the providers, and the stations' endpoints
      - ipBlock:
          cidr: 0.0.0.0/0
          except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      - ipBlock: {cidr: "2000::/3"}
    {{- if eq .name "payment" }}
    ports: [{port: 443}]
    {{- end }}
  {{- else if eq .name "sms-gateway" }}
  - to: {{ toJson $peers.kannel }}
  {{- end }}
  {{- range $peers.moreEgress }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{- define "sanad.networkPolicy" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "sanad.metadata" . | nindent 2 }}
spec: {{- include "sanad.policy" . | nindent 2 }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- include "sanad.eachService" (list $ "sanad.networkPolicy") }}
{{- end }}
