global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # Compose's DNS gives one address for each replica.
  - job_name: dreamd
    dns_sd_configs:
      - names: [api, commands, projector, worker]
        type: A
        port: 8470
        refresh_interval: 15s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: component
