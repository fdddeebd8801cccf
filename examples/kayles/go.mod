module example.com/kayles

go 1.26
