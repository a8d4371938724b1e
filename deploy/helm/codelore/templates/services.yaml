# The one address for agents, people and CI.
apiVersion: v1
kind: Service
metadata:
  {{- include "codelore.metadata" (list . "") | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "codelore.selector" (list . (include "codelore.frontDoor" .)) | nindent 4 }}
  ports:
    - {name: http, port: 7420, targetPort: http, appProtocol: {{ if .Values.secrets.tls }}https{{ else }}http{{ end }}}
    - {name: grpc, port: 7421, targetPort: grpc, appProtocol: {{ if .Values.secrets.tls }}https{{ else }}kubernetes.io/h2c{{ end }}}
{{- range $component := include "codelore.components" . | splitList " " }}
---
apiVersion: v1
kind: Service
metadata: {{- include "codelore.metadata" (list $ $component) | nindent 2 }}
spec:
  clusterIP: None
  {{- if (get $.Values $component).storage }}
  # Routers know each pod by name, and ask it whether it is ready. A name that came and went with
  # readiness would be missing from DNS caches for too long.
  publishNotReadyAddresses: true
  {{- end }}
  selector: {{- include "codelore.selector" (list $ $component) | nindent 4 }}
  ports:
    {{- if ne $component (include "codelore.frontDoor" $) }}
    - {name: inner, port: 7422, targetPort: inner}
    {{- end }}
    - {name: status, port: 7423, targetPort: status}
{{- end }}
