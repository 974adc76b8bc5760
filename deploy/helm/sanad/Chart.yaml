apiVersion: v2
name: sanad
description: Billing and payments for metered utilities, on your own PostgreSQL and Kafka
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
