"""Runs one libtorrent DHT node on loopback, until standard input is closed.

Prints its port, and then for each line of input the number of puts it has received.
"""
import sys

import libtorrent

session = libtorrent.session({
    "listen_interfaces": "127.0.0.1:0",
    "dht_bootstrap_nodes": "",
    "enable_dht": True,
    "enable_lsd": False,
    "enable_upnp": False,
    "enable_natpmp": False,
    "dht_ignore_dark_internet": False,
    "alert_mask": libtorrent.alert.category_t.status_notification,
})


def wait_for_alert(predicate):
    while session.wait_for_alert(60_000):
        for alert in session.pop_alerts():
            if predicate(alert):
                return alert
    sys.exit("timed out waiting for an alert")


def is_udp_listen_alert(alert):
    return isinstance(alert, libtorrent.listen_succeeded_alert) and "[TCP]" not in alert.message()


print(wait_for_alert(is_udp_listen_alert).port, flush=True)
for _ in sys.stdin:
    session.post_session_stats()
    stats = wait_for_alert(lambda alert: isinstance(alert, libtorrent.session_stats_alert))
    print(stats.values["dht.dht_put_in"], flush=True)
