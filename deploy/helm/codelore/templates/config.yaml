apiVersion: v1
kind: ServiceAccount
metadata: {{- include "codelore.metadata" (list . "") | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "codelore.metadata" (list . "") | nindent 2 }}
data: {{- include "codelore.settings" . | trim | nindent 2 }}
{{- if not .Values.secrets.auth }}
{{- $before := (lookup "v1" "Secret" .Release.Namespace (printf "%s-auth" (include "codelore.name" .))).data | default dict }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "codelore.metadata" (list . "auth") | nindent 2 }}
data:
  {{- range list "admin-token" "inner-secret" }}
  {{ . }}: {{ get $before . | default (randAlphaNum 43 | b64enc) | quote }}
  {{- end }}
{{- end }}
