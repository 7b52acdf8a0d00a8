module example.com/liar

go 1.27.0
