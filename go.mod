module github.com/jarengen/jarengen

go 1.26.0

tool github.com/jarengen/jarengen/cmd/jarengen
