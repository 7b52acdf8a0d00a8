# Scrapes `dhtsim run … --listen 9464` or `dhtsim sweep … --listen 9464`.
# The interval is 1s because runs are short. Keep timeInterval in grafana/datasources equal to it.
global:
  scrape_interval: 1s

scrape_configs:
  - job_name: dhtsim
    static_configs:
      - targets: ["127.0.0.1:9464"]
