{{- $this := list . "backup" }}
{{- $backup := .Values.backup }}
{{- if $backup.enabled }}
{{- if .Values.cluster.enabled }}
{{- fail "backup.enabled is for the team server; a cluster's checkpoints are its backup, so replicate its bucket" }}
{{- end }}
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "codelore.metadata" $this | nindent 2 }}
spec:
  schedule: {{ $backup.schedule | quote }}
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  suspend: {{ not (empty .Values.restore.from) }}
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels: {{- include "codelore.podLabels" $this | nindent 12 }}
          annotations: {{ toJson .Values.pods.annotations }}
        spec:
          {{- include "codelore.podBasics" $this | nindent 10 }}
          restartPolicy: Never
          containers:
            - {{- include "codelore.containerBasics" $this | nindent 14 }}
              # Old backups go only after a new one is whole.
              command:
                - sh
                - -ec
                - |
                  cd /backups
                  codelore backup "$(date -u +%Y-%m-%dT%H%M%SZ)"
                  printf '%s\n' ????-??-??T??????Z | head -n -{{ $backup.keep }} | xargs -r rm -r
              env:
                - {name: CODELORE_SERVER, value: "grpc{{ if .Values.secrets.tls }}s{{ end }}://{{ include "codelore.name" . }}:7421"}
                - {name: CODELORE_ALLOW_PLAINTEXT, value: {{ empty .Values.secrets.tls | quote }}}
                {{- include "codelore.env" $this | trim | nindent 16 }}
              resources: {{ toJson $backup.resources }}
              volumeMounts:
                - {name: backups, mountPath: /backups}
                {{- include "codelore.volumeMounts" $this | nindent 16 }}
          volumes:
            - {name: backups, persistentVolumeClaim: {claimName: {{ include "codelore.backupClaim" . }}}}
            {{- include "codelore.volumes" $this | nindent 12 }}
{{- if not $backup.existingClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "codelore.metadata" $this | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
spec: {{- include "codelore.claim" $backup.storage | nindent 2 }}
{{- end }}
{{- end }}
