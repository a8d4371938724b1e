{{/* The variables of every service, as YAML. `settings` overrides what the chart works out. */}}
{{- define "codelore.settings" -}}
{{- $name := include "codelore.name" . -}}
{{- $flags := dict "drain-delay" "5s" "allowed-git-hosts" .Values.git.allowedHosts -}}
{{- if .Values.ingress.enabled -}}
{{- $_ := set $flags "public-url" (printf "https://%s" .Values.ingress.http.host) -}}
{{- $_ := set $flags "public-grpc-url" (printf "https://%s" .Values.ingress.grpc.host) -}}
{{- end -}}
{{- if .Values.cluster.enabled -}}
{{- $kafka := .Values.cluster.kafka -}}
{{- range list "graph" "knowledge" -}}
{{- if gt (int (get $.Values .).shards) (int $kafka.partitions) -}}
{{- fail (printf "%s.shards cannot be more than cluster.kafka.partitions" .) -}}
{{- end -}}
{{- $_ := set $flags (printf "%s-address" .) (include "codelore.members" (list $ .)) -}}
{{- end -}}
{{- $flags = merge $flags (dict
  "ingest-address" (printf "%s-ingest:7422" $name)
  "kafka-brokers" $kafka.brokers
  "kafka-topic-prefix" $kafka.topicPrefix
  "kafka-replication-factor" $kafka.replicationFactor
  "partitions" $kafka.partitions
  "s3-url" .Values.cluster.s3.url
  "s3-region" .Values.cluster.s3.region) -}}
{{- end -}}
{{- range $flag, $value := .Values.settings }}{{ $_ := set $flags $flag $value }}{{ end -}}
{{- range $flag, $value := $flags }}
{{- /* Helm would print a large number with an exponent. */ -}}
{{- $text := ternary (toJson $value) (join "," $value) (kindIs "float64" $value) }}
{{- if $text }}
CODELORE_{{ $flag | upper | replace "-" "_" }}: {{ $text | quote }}
{{- end }}
{{- end }}
{{- end }}
