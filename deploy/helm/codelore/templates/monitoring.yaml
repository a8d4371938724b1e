{{- $monitoring := .Values.monitoring }}
{{- $name := include "codelore.name" . }}
{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "codelore.metadata" (list . "") | nindent 2 }}
  {{- with $monitoring.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "codelore.selector" (list . "") | nindent 6 }}
  endpoints:
    - port: status
      path: /metrics
      interval: {{ $monitoring.serviceMonitor.interval | quote }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ printf "%s/%s" .Release.Namespace $name | quote }}}
{{- end }}
{{- if $monitoring.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "codelore.metadata" (list . "") | nindent 2 }}
  {{- with $monitoring.alerts.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec: {{- .Files.Get "files/alerts.yaml" | replace `job="codelore"` (printf `job="%s/%s"` .Release.Namespace $name) | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "codelore.metadata" (list . "dashboard") | nindent 2 }}
  {{- with $monitoring.dashboard.labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  codelore.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
