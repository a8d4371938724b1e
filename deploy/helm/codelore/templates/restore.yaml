{{- /* The team server restores in an init container instead, since it needs the pod's volume. */}}
{{- $isUrl := contains "://" .Values.restore.from }}
{{- if and $isUrl (not .Values.cluster.enabled) }}
{{- fail "restore.from can be a URL only for a cluster" }}
{{- end }}
{{- if and .Values.cluster.enabled .Values.restore.from }}
{{- $this := list . "restore" }}
apiVersion: batch/v1
kind: Job
metadata: {{- include "codelore.metadata" $this | nindent 2 }}
spec:
  backoffLimit: 0
  template:
    metadata:
      labels: {{- include "codelore.podLabels" $this | nindent 8 }}
      annotations: {{ toJson .Values.pods.annotations }}
    spec:
      {{- include "codelore.podBasics" $this | nindent 6 }}
      restartPolicy: Never
      containers:
        - {{- include "codelore.containerBasics" $this | nindent 10 }}
          args: [restore, {{ print (ternary "" "/backups/" $isUrl) .Values.restore.from | quote }}]
          envFrom:
            - configMapRef: {name: {{ include "codelore.name" . }}}
          env: {{- include "codelore.env" $this | trim | nindent 12 }}
          resources: {{ toJson .Values.graph.resources }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/codelore}
            {{- if not $isUrl }}
            - {name: backups, mountPath: /backups, readOnly: true}
            {{- end }}
            {{- include "codelore.volumeMounts" $this | nindent 12 }}
      volumes:
        - {name: data, emptyDir: {}}
        {{- if not $isUrl }}
        - {name: backups, persistentVolumeClaim: {claimName: {{ include "codelore.backupClaim" . }}}}
        {{- end }}
        {{- include "codelore.volumes" $this | nindent 8 }}
{{- end }}
