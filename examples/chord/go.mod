module example.com/chord

go 1.27.0
