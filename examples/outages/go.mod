module example.com/outages

go 1.27.0
