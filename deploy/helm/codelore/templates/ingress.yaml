{{- if .Values.ingress.enabled }}
{{- range $port, $route := pick .Values.ingress "http" "grpc" }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "codelore.metadata" (list $ $port) | nindent 2 }}
  annotations: {{ toJson $route.annotations }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  tls:
    - hosts: [{{ $route.host | quote }}]
      {{- with $route.tlsSecret }}
      secretName: {{ . | quote }}
      {{- end }}
  rules:
    - host: {{ $route.host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "codelore.name" $ }}
                port: {name: {{ $port }}}
{{- end }}
{{- end }}
