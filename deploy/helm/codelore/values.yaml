# The default is the team server: one pod with one volume. docs/operations.md explains both shapes.

image:
  repository: codelore
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Any flag of `codelore serve`, without its dashes, such as `rate-limit: 100` or `oidc-issuer: URL`.
settings: {}

git:
  # Where repositories may be fetched from, such as [github.com].
  allowedHosts: []

# The names of Secrets in the release's namespace. No secret is ever a value of the chart.
secrets:
  # Has the keys admin-token and inner-secret. If empty, the chart makes one with random values. Tools
  # that only render the chart, such as Argo CD, would make new ones each time, so name one for those.
  auth: ""
  # One key for each git credential, named after its host; known_hosts for SSH.
  git: ""
  # Has the key webhook-secret.
  webhook: ""
  # Has tls.crt and tls.key, for HTTP and public gRPC. Backups also need ca.crt, and a certificate
  # that names the Service. Leave it empty if TLS ends at the ingress.
  tls: ""
  # Has tls.crt, tls.key and ca.crt, for mutual TLS between a cluster's services.
  innerTls: ""

models:
  # A volume with pulled models, which takes the place of those in the image.
  existingClaim: ""

# The one pod of the team server.
server:
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 4Gi}
  storage: {size: 50Gi, className: ""}

cluster:
  enabled: false
  kafka:
    brokers: []
    topicPrefix: codelore
    # The most shards there can ever be. It counts only when the topics are made.
    partitions: 12
    # 0 is three, or the number of brokers if that is less.
    replicationFactor: 0
    # A Secret with the key kafka.properties: librdkafka's settings for TLS and SASL. Its other keys,
    # such as a CA's certificate, appear in /etc/codelore/kafka/.
    secret: ""
  s3:
    # https://HOST/BUCKET/PREFIX
    url: ""
    region: us-east-1
    # A Secret with the keys AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
    secret: ""

# The four services of the cluster. Graph and knowledge have shards * replicas pods each.
graph:
  shards: 2
  replicas: 2
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 4Gi}
  storage: {size: 50Gi, className: ""}
knowledge:
  shards: 1
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}
  storage: {size: 10Gi, className: ""}
ingest:
  # With autoscaling, the least.
  replicas: 2
  autoscaling: {enabled: true, maxReplicas: 8, cpuPercent: 80}
  resources:
    requests: {cpu: "1", memory: 1Gi}
    limits: {memory: 4Gi}
  # For mirrors, which are a cache on the node's disk.
  scratchSize: 50Gi
mcp:
  replicas: 2
  autoscaling: {enabled: true, maxReplicas: 8, cpuPercent: 70}
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}
  scratchSize: 1Gi

# For every pod.
pods:
  annotations: {}
  labels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  # The user, group and owner of volumes. null leaves them to the platform, as OpenShift wants.
  user: 10001
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

service:
  type: ClusterIP
  annotations: {}

ingress:
  enabled: false
  className: ""
  # Two hosts, since most controllers choose the protocol for a whole host.
  http: {host: "", tlsSecret: "", annotations: {}}
  grpc: {host: "", tlsSecret: "", annotations: {}}

networkPolicy:
  enabled: true
  # Peers that may reach HTTP and public gRPC. Empty admits all.
  clients: []
  # Peers that may scrape metrics.
  scrapers:
    - namespaceSelector: {}
  # Rules for git hosts, Kafka and the like. If there are any, pods reach only those, DNS and each other.
  egress: []

# For the team server. A cluster's checkpoints are its backup.
backup:
  enabled: false
  schedule: "17 3 * * *"
  # How many backups stay.
  keep: 7
  # If empty, the chart makes a volume, which outlives the release.
  existingClaim: ""
  storage: {size: 100Gi, className: ""}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 1Gi}

restore:
  # The name of a backup on the backup volume. It replaces the team server's data, once, or fills an
  # empty cluster. A cluster also takes the URL of an earlier cluster's checkpoints. No backups are
  # made while this is set.
  from: ""

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: {enabled: false, interval: 30s, labels: {}}
  alerts: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}
