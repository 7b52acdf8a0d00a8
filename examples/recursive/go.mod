module example.com/recursive

go 1.27.0
