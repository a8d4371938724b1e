{{/* Each of these takes (list ROOT COMPONENT). */}}

{{- define "codelore.podLabels" -}}
{{ include "codelore.labels" . }}
{{- with (first .).Values.pods.labels }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* What the spec of every pod has. It meets the restricted pod security level. */}}
{{- define "codelore.podBasics" -}}
{{- $values := (first .).Values -}}
serviceAccountName: {{ include "codelore.name" (first .) }}
automountServiceAccountToken: false
# Kubernetes would otherwise add variables that start with CODELORE_.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
  {{- with $values.pods.user }}
  runAsUser: {{ int64 . }}
  runAsGroup: {{ int64 . }}
  fsGroup: {{ int64 . }}
  fsGroupChangePolicy: OnRootMismatch
  {{- end }}
{{- with $values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
nodeSelector: {{ merge (dict) $values.pods.nodeSelector (dict "kubernetes.io/os" "linux" "kubernetes.io/arch" "amd64") | toJson }}
{{- range $key, $value := pick $values.pods "tolerations" "affinity" "priorityClassName" }}
{{- with $value }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}

{{- define "codelore.containerBasics" -}}
{{- $image := (first .).Values.image -}}
name: {{ last . }}
image: {{ printf "%s:%s" $image.repository ($image.tag | default (first .).Chart.AppVersion) | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/*
The Secrets that a component may read, as YAML: each folder of /etc/codelore, with its Secret's name
and the variables that name its keys. With `whole`, it also has keys that no variable names.
*/}}
{{- define "codelore.secretFiles" -}}
{{- $ := first . -}}
{{- $component := last . -}}
{{- $secrets := $.Values.secrets -}}
{{- $isFrontDoor := has $component (list "server" "mcp") -}}
{{- $isIngest := has $component (list "server" "ingest") -}}
{{- if $isFrontDoor }}
admin:
  name: {{ include "codelore.authSecret" $ }}
  variables: {CODELORE_ADMIN_TOKEN_FILE: admin-token}
{{- end }}
{{- if eq $component "backup" }}
admin:
  name: {{ include "codelore.authSecret" $ }}
  variables: {CODELORE_TOKEN_FILE: admin-token}
{{- with $secrets.tls }}
tls:
  name: {{ . | quote }}
  variables: {CODELORE_SERVER_CA: ca.crt}
{{- end }}
{{- end }}
{{- if has $component (list "graph" "knowledge" "ingest" "mcp") }}
inner:
  name: {{ include "codelore.authSecret" $ }}
  variables: {CODELORE_INNER_SECRET_FILE: inner-secret}
{{- with $secrets.innerTls }}
inner-tls:
  name: {{ . | quote }}
  variables: {CODELORE_INNER_TLS_CERT: tls.crt, CODELORE_INNER_TLS_KEY: tls.key, CODELORE_INNER_TLS_CA: ca.crt}
{{- end }}
{{- end }}
{{- if and $isFrontDoor $secrets.tls }}
tls:
  name: {{ $secrets.tls | quote }}
  variables: {CODELORE_TLS_CERT: tls.crt, CODELORE_TLS_KEY: tls.key}
{{- end }}
{{- if and $isIngest $secrets.git }}
git:
  name: {{ $secrets.git | quote }}
  variables: {CODELORE_GIT_CREDENTIALS_DIR: ""}
  whole: true
{{- end }}
{{- if and $isIngest $secrets.webhook }}
webhook:
  name: {{ $secrets.webhook | quote }}
  variables: {CODELORE_WEBHOOK_SECRET_FILE: webhook-secret}
{{- end }}
{{- if and (has $component (list "graph" "knowledge" "ingest" "restore")) $.Values.cluster.enabled $.Values.cluster.kafka.secret }}
kafka:
  name: {{ $.Values.cluster.kafka.secret | quote }}
  variables: {CODELORE_KAFKA_CONFIG_FILE: kafka.properties}
  whole: true
{{- end }}
{{- end }}

{{/* The items of `env` that every container has. */}}
{{- define "codelore.env" -}}
{{- range $folder, $secret := include "codelore.secretFiles" . | fromYaml }}
{{- range $variable, $key := $secret.variables }}
- {name: {{ $variable }}, value: {{ printf "/etc/codelore/%s/%s" $folder $key | trimSuffix "/" }}}
{{- end }}
{{- end }}
{{- $cluster := (first .).Values.cluster }}
{{- if and $cluster.enabled (has (last .) (list "graph" "knowledge" "restore")) }}
{{- range list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY" }}
- {name: {{ . }}, valueFrom: {secretKeyRef: {name: {{ $cluster.s3.secret | quote }}, key: {{ . }}}}}
{{- end }}
{{- end }}
{{- range (first .).Values.pods.extraEnv }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{- define "codelore.volumeMounts" -}}
- {name: tmp, mountPath: /tmp}
{{- range $folder, $secret := include "codelore.secretFiles" . | fromYaml }}
- {name: {{ $folder }}, mountPath: /etc/codelore/{{ $folder }}, readOnly: true}
{{- end }}
{{- range (first .).Values.pods.extraVolumeMounts }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{- define "codelore.volumes" -}}
- {name: tmp, emptyDir: {}}
{{- range $folder, $secret := include "codelore.secretFiles" . | fromYaml }}
- name: {{ $folder }}
  secret:
    secretName: {{ $secret.name | quote }}
    defaultMode: 288 # 0440
    {{- if not $secret.whole }}
    items:
      {{- range $variable, $key := $secret.variables }}
      - {key: {{ $key }}, path: {{ $key }}}
      {{- end }}
    {{- end }}
{{- end }}
{{- range (first .).Values.pods.extraVolumes }}
- {{ toJson . }}
{{- end }}
{{- end }}
