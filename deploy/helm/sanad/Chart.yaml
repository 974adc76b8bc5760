apiVersion: v2
name: sanad
description: Billing and payments for metered utilities, on your own PostgreSQL and Kafka
version: 0.2.0-dev
appVersion: 0.2.0-dev
kubeVersion: ">=1.30.0-0"
