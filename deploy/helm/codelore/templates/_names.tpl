{{/* Short enough for a StatefulSet's name and its revision to fit a label. */}}
{{- define "codelore.name" -}}
{{- $name := ternary .Release.Name (printf "%s-codelore" .Release.Name) (contains "codelore" .Release.Name) -}}
{{- if gt (len $name) 40 -}}
{{- $name = printf "%s-%s" (trunc 31 $name | trimSuffix "-") (sha256sum $name | trunc 8) -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{/* The long-running components of the chosen shape, parted by spaces. */}}
{{- define "codelore.components" -}}
{{- ternary "graph knowledge ingest mcp" "server" .Values.cluster.enabled -}}
{{- end }}

{{- define "codelore.frontDoor" -}}
{{- ternary "mcp" "server" .Values.cluster.enabled -}}
{{- end }}

{{/* Takes (list ROOT COMPONENT), like the next two. Without a component it selects them all. */}}
{{- define "codelore.selector" -}}
app.kubernetes.io/name: codelore
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- with last . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "codelore.labels" -}}
{{ include "codelore.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* It ends with the labels, so that more may follow. */}}
{{- define "codelore.metadata" -}}
name: {{ list (include "codelore.name" (first .)) (last .) | compact | join "-" }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "codelore.labels" . | nindent 2 }}
{{- end }}

{{- define "codelore.authSecret" -}}
{{- .Values.secrets.auth | default (printf "%s-auth" (include "codelore.name" .)) | quote -}}
{{- end }}

{{- define "codelore.backupClaim" -}}
{{- .Values.backup.existingClaim | default (printf "%s-backup" (include "codelore.name" .)) | quote -}}
{{- end }}

{{/* The inner address of every pod of graph or knowledge. */}}
{{- define "codelore.members" -}}
{{- $set := printf "%s-%s" (include "codelore.name" (first .)) (last .) -}}
{{- $size := get (first .).Values (last .) -}}
{{- range $ordinal := until (mul $size.shards $size.replicas | int) -}}
{{- if $ordinal }},{{ end }}{{ $set }}-{{ $ordinal }}.{{ $set }}:7422
{{- end -}}
{{- end }}

{{/* Takes a `storage` value. */}}
{{- define "codelore.claim" -}}
accessModes: [ReadWriteOnce]
{{- with .className }}
storageClassName: {{ . | quote }}
{{- end }}
resources:
  requests:
    storage: {{ .size | quote }}
{{- end }}
