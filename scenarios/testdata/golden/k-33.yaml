duration: 35m
network: {nodes: 80}
dht: {k: 33}
churn: {mean_session: 1h}
workload: {lookups: {count: 50}, values: {count: 5, get_every: 10m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint 073032b6803831af
# series 54fd3e573b998c29
# bytes_attackers_total 0
# bytes_probes_total 0
# bytes_total 16989700
# bytes_upkeep_total 16007559
# bytes_workload_total 982141
# departures_total 47
# hostile_online_ratio 0
# lookup_exact_ratio 1
# lookup_hops_mean 1
# lookup_messages_mean 78.3
# lookup_recall_ratio 0.984242424
# lookup_seconds_p50 21.24
# lookup_seconds_p99 50.35
# lookup_timeouts_mean 12.46
# lookups_total 50
# messages_attackers_total 0
# messages_probes_total 0
# messages_total 89749
# messages_upkeep_total 85153
# messages_workload_total 4596
# nodes_online_mean 80
# stale_contacts_ratio 0.125054897
# upkeep_bytes_per_node_second 95.2830893
# values_get_seconds_p50 0.02456
# values_get_seconds_p99 0.1866
# values_gets_total 17
# values_puts_total 7
# values_success_ratio 1
