module example.com/impatient

go 1.27.0
