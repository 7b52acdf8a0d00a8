apiVersion: 1
datasources:
  - name: dhtsim
    uid: dhtsim-prometheus
    type: prometheus
    access: proxy
    url: http://127.0.0.1:9090
    jsonData:
      # Must equal scrape_interval in prometheus.yml. With Grafana's default of 15s,
      # $__rate_interval is at least a minute, which is longer than most runs.
      timeInterval: 1s
