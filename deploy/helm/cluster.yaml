# The least that turns the cluster shape on. Copy it, and put in your own Kafka and bucket.
git:
  allowedHosts: [github.com]

cluster:
  enabled: true
  kafka:
    brokers: [kafka-0.example.com:9093, kafka-1.example.com:9093, kafka-2.example.com:9093]
    secret: codelore-kafka
  s3:
    url: https://s3.example.com/codelore/checkpoints
    secret: codelore-s3
