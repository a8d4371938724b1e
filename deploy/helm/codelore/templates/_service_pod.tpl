{{/* The pod template of a long-running component. Takes (list ROOT COMPONENT). */}}
{{- define "codelore.servicePod" -}}
{{- $ := first . -}}
{{- $component := last . -}}
{{- $own := get $.Values $component -}}
{{- $hasModels := and $own.storage $.Values.models.existingClaim -}}
{{- $restores := and (eq $component "server") $.Values.restore.from -}}
metadata:
  labels: {{- include "codelore.podLabels" . | nindent 4 }}
  annotations:
    # Restarts the pods when their settings change.
    checksum/settings: {{ include "codelore.settings" $ | sha256sum | quote }}
    {{- with $.Values.pods.annotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- include "codelore.podBasics" . | nindent 2 }}
  # More than the drain's delay and timeout together.
  terminationGracePeriodSeconds: 45
  {{- if $.Values.cluster.enabled }}
  topologySpreadConstraints:
    {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
    - topologyKey: {{ . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "codelore.selector" (list $ $component) | nindent 10 }}
    {{- end }}
  {{- end }}
  {{- if $restores }}
  initContainers:
    - {{- include "codelore.containerBasics" (list $ "restore") | nindent 6 }}
      # The marker keeps a restart from undoing what was written after the restore.
      command:
        - sh
        - -ec
        - |
          marker="$CODELORE_DATA_DIR/restored-from"
          [ "$(cat "$marker" 2>/dev/null)" != "$1" ] || exit 0
          codelore restore "/backups/$1" --force
          echo "$1" >"$marker"
          sync "$marker"
        - restore
        - {{ $.Values.restore.from | quote }}
      resources: {{ toJson $own.resources }}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        - {name: data, mountPath: /var/lib/codelore}
        - {name: backups, mountPath: /backups, readOnly: true}
  {{- end }}
  containers:
    - {{- include "codelore.containerBasics" . | nindent 6 }}
      args: [serve, --service, {{ ternary "all" $component (eq $component "server") }}]
      envFrom:
        - configMapRef: {name: {{ include "codelore.name" $ }}}
      env:
        {{- if $own.shards }}
        - {name: CODELORE_SHARDS, value: {{ $own.shards | quote }}}
        - {name: CODELORE_REPLICAS, value: {{ $own.replicas | quote }}}
        - name: CODELORE_ORDINAL
          valueFrom:
            fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}
        {{- end }}
        {{- include "codelore.env" . | trim | nindent 8 }}
      ports:
        {{- if eq $component (include "codelore.frontDoor" $) }}
        - {name: http, containerPort: 7420}
        - {name: grpc, containerPort: 7421}
        {{- else }}
        - {name: inner, containerPort: 7422}
        {{- end }}
        - {name: status, containerPort: 7423}
      # A pod that loads its data is alive but not ready, however long that takes.
      startupProbe:
        httpGet: {path: /healthz, port: status}
        periodSeconds: 2
        failureThreshold: 150
      livenessProbe:
        httpGet: {path: /healthz, port: status}
        periodSeconds: 10
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /readyz, port: status}
        periodSeconds: 2
        timeoutSeconds: 2
      resources: {{ toJson $own.resources }}
      volumeMounts:
        - {name: data, mountPath: /var/lib/codelore}
        {{- if $hasModels }}
        - {name: models, mountPath: /opt/codelore/models, readOnly: true}
        {{- end }}
        {{- include "codelore.volumeMounts" . | nindent 8 }}
  volumes:
    {{- with $own.scratchSize }}
    - {name: data, emptyDir: {sizeLimit: {{ . | quote }}}}
    {{- end }}
    {{- if $hasModels }}
    - {name: models, persistentVolumeClaim: {claimName: {{ $.Values.models.existingClaim | quote }}, readOnly: true}}
    {{- end }}
    {{- if $restores }}
    - {name: backups, persistentVolumeClaim: {claimName: {{ include "codelore.backupClaim" $ }}}}
    {{- end }}
    {{- include "codelore.volumes" . | nindent 4 }}
{{- end }}
