apiVersion: v2
name: codelore
description: One graph of a team's code and knowledge, as a team server or as a cluster on Kafka
type: application
version: 1.0.0
appVersion: 1.0.0
# The label that gives a pod its ordinal came with 1.28.
kubeVersion: ">=1.28.0-0"
