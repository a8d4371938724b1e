{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
# Closes every pod but for its metrics. The policies below open the rest.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "codelore.metadata" (list . "") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "codelore.selector" (list . "") | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  {{- with $policy.scrapers }}
  ingress:
    - ports: [{port: 7423}]
      from: {{ toJson . }}
  {{- end }}
  {{- with $policy.egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to:
        - podSelector:
            matchLabels: {{- include "codelore.selector" (list $ "") | nindent 14 }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- $callers := dict "ingest" (list "mcp") "graph" (list "mcp" "ingest") "knowledge" (list "mcp" "graph") }}
{{- range $component := include "codelore.components" . | splitList " " }}
{{- $isFrontDoor := not (hasKey $callers $component) }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "codelore.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "codelore.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: {{ if $isFrontDoor }}[{port: 7420}, {port: 7421}]{{ else }}[{port: 7422}]{{ end }}
      {{- if or $policy.clients (not $isFrontDoor) }}
      from:
        {{- range get $callers $component | default (list "backup") }}
        - podSelector:
            matchLabels: {{- include "codelore.selector" (list $ .) | nindent 14 }}
        {{- end }}
        {{- if $isFrontDoor }}
        {{- toYaml $policy.clients | nindent 8 }}
        {{- end }}
      {{- end }}
{{- end }}
{{- end }}
