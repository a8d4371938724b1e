{{- range $component := include "codelore.components" . | splitList " " }}
{{- $this := list $ $component }}
{{- $own := get $.Values $component }}
{{- $name := printf "%s-%s" (include "codelore.name" $) $component }}
---
apiVersion: apps/v1
kind: {{ if $own.storage }}StatefulSet{{ else }}Deployment{{ end }}
metadata: {{- include "codelore.metadata" $this | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "codelore.selector" $this | nindent 6 }}
  {{- if $own.storage }}
  replicas: {{ mul ($own.shards | default 1) ($own.replicas | default 1) }}
  serviceName: {{ $name }}
  # Pods start together, but are still updated one at a time.
  podManagementPolicy: Parallel
  # A shard's volume is only a copy, and one that no pod keeps up would hold on to erased data.
  persistentVolumeClaimRetentionPolicy:
    whenScaled: {{ ternary "Delete" "Retain" $.Values.cluster.enabled }}
    whenDeleted: Retain
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {{- include "codelore.claim" $own.storage | nindent 8 }}
  {{- else }}
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  {{- end }}
  {{- if $.Values.cluster.enabled }}
  # Gives the routers time to find a pod before the next one leaves.
  minReadySeconds: 10
  {{- end }}
  template: {{- include "codelore.servicePod" $this | nindent 4 }}
{{- if $.Values.cluster.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "codelore.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "codelore.selector" $this | nindent 6 }}
{{- end }}
{{- if ($own.autoscaling).enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "codelore.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}}
  minReplicas: {{ $own.replicas }}
  maxReplicas: {{ max $own.replicas $own.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $own.autoscaling.cpuPercent }}}
{{- end }}
{{- end }}
